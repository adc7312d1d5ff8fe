format: jb-book
root: book/index
parts:
  - caption: I. Sound in rooms
    numbered: 2
    chapters:
      - glob: book/chapters/0[1-5]_*
  - caption: II. Structured sparse recovery
    numbered: 2
    chapters:
      - glob: book/chapters/0[6-9]_*
      - glob: book/chapters/1[01]_*
  - caption: III. Spherical arrays
    numbered: 2
    chapters:
      - glob: book/chapters/1[2-4]_*
  - caption: IV. Beyond the papers
    numbered: 2
    chapters:
      - glob: book/chapters/1[5-7]_*
  - caption: Labs
    chapters:
      - file: book/labs/index
  - caption: Appendices
    chapters:
      - file: book/appendices/playground
      - file: book/appendices/notation
      - file: book/appendices/primer
      - file: book/appendices/glossary
      - file: book/appendices/command
      - file: book/appendices/api
        sections:
          - file: book/appendices/api/separation
          - file: book/appendices/api/acoustics
          - file: book/appendices/api/solvers
          - file: book/appendices/api/spatial
          - file: book/appendices/api/spherical
          - file: book/appendices/api/signals
          - file: book/appendices/api/experiments
      - file: book/appendices/departures
      - file: book/appendices/benchmarks
      - file: book/appendices/teaching
      - file: book/appendices/credits
      - file: book/appendices/bibliography
