format: jb-book
root: book/index
parts:
  - caption: I. Sound in rooms
    numbered: 2
    chapters:
      - glob: book/chapters/0[1-4]_*
  - caption: II. The classics
    numbered: 2
    chapters:
      - glob: book/chapters/0[56]_*
  - caption: III. Structured sparse recovery
    numbered: 2
    chapters:
      - glob: book/chapters/0[7-9]_*
      - glob: book/chapters/1[0-4]_*
  - caption: IV. Spherical arrays
    numbered: 2
    chapters:
      - glob: book/chapters/1[5-7]_*
  - caption: V. Beyond the papers
    numbered: 2
    chapters:
      - glob: book/chapters/1[89]_*
      - glob: book/chapters/2?_*
  - caption: Labs
    chapters:
      - file: book/labs/index
  - caption: Appendices
    chapters:
      - file: book/appendices/run
      - file: book/appendices/playground
      - file: book/appendices/notation
      - file: book/appendices/primer
      - file: book/appendices/glossary
      - file: book/appendices/command
      - file: book/appendices/devices
      - file: book/appendices/api
        sections:
          - file: book/appendices/api/separation
          - file: book/appendices/api/acoustics
          - file: book/appendices/api/solvers
          - file: book/appendices/api/spatial
          - file: book/appendices/api/learned
          - file: book/appendices/api/spherical
          - file: book/appendices/api/signals
          - file: book/appendices/api/experiments
      - file: book/appendices/inside
        sections:
          - file: book/appendices/inside/solvers
          - file: book/appendices/inside/localisation
          - file: book/appendices/inside/wideband
          - file: book/appendices/inside/unknown_rooms
          - file: book/appendices/inside/conversations
          - file: book/appendices/inside/no_geometry
          - file: book/appendices/inside/recorders
      - file: book/appendices/departures
      - file: book/appendices/benchmarks
      - file: book/appendices/teaching
      - file: book/appendices/credits
      - file: book/appendices/bibliography
