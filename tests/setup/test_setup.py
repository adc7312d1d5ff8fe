import numpy as np
import pytest

from sparseroom import InputError, Setup
from sparseroom.acoustics import Room

MICS = [[1.7, 2.6, 1.4], [0.5, 2.3, 1.4], [0.6, 1.2, 1.0], [2.6, 1.1, 1.4]]
TOML = f"[array]\npositions = {MICS}\n[room]\nsize = [3, 3, 3]\nrt60 = 0.2\n"


def rows(mark, *, decimal=".", label=None, scale=1):
    lines = [[f"{scale * x:g}".replace(".", decimal) for x in mic] for mic in MICS]
    lines = [[label.format(i + 1), *line] if label else line for i, line in enumerate(lines)]
    return "".join(mark.join(line) + "\n" for line in lines)


def load(folder, toml, csv=b""):
    (folder / "mics.csv").write_bytes(csv if isinstance(csv, bytes) else csv.encode())
    (folder / "setup.toml").write_bytes(toml if isinstance(toml, bytes) else toml.encode())
    return Setup.load(folder / "setup.toml")


def test_a_setup_built_in_code_is_saved_loaded_and_immutable(tmp_path):
    setup = Setup(
        array={"positions": np.array(MICS)}, room=Room((3, 4, 3), 0.3, 340), search={"cell": 0.5}
    )
    setup.save(tmp_path / "setup.toml")
    assert Setup.load(tmp_path / "setup.toml") == setup
    assert setup.shoebox() == Room((3, 4, 3), 0.3, 340)
    with pytest.raises(ValueError, match="frozen"):
        setup.speed_of_sound = 343


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + TOML, TOML.replace("\n", "\r\n\r\n"), TOML.upper(), TOML.replace("0.2", '"0.2"')],
)
def test_setup_files_as_people_save_them(tmp_path, text):
    assert load(tmp_path, text) == load(tmp_path, TOML)


@pytest.mark.parametrize(
    "text",
    [
        rows(","),
        rows("\t"),
        rows("   "),
        rows(", ", label="{}"),
        rows(";", decimal=",", label="Mic {}"),
        "\ufeffMic;X;Y;Z\r\n"
        + rows(";", decimal=",", label="{}").replace("\n", "\r\n")
        + ";;;\r\n",
        "Positions, room 2\n\nx,y,z\n" + rows(",") + "\nmeasured by tape\n",
        "sep=;\nName;x (cm);Y [cm];z_cm\n" + rows(";", label="m{}", scale=100),
        "z,y,x,note\n" + "".join(f'"{z}",{y},{x},"a, b"\n' for x, y, z in MICS),
        rows(" ", decimal=","),
        "x_pos,y_pos,z_pos\n" + rows(","),
        "posX,posY,Height\n" + rows(","),
        "Y position (m),X position (m),Z position (m)\n"
        + "".join(f"{y},{x},{z}\n" for x, y, z in MICS),
        "X from the wall in mm;Y from the door in mm;Z in mm\n" + rows(";", scale=1000),
        "#,x,y,z\n,cm,cm,cm\n" + rows(",", label="{}", scale=100),
        "# x (cm) y (cm) z (cm)\n" + rows(" ", scale=100),
        "Mics in the lab, on 20 cm stands\n" + rows(" "),
        "Positions (x, y, z) in metres\n" + rows(";"),
        "channel,mic,gain,error in x,x,y,z\n"
        + "".join(
            f"{i + 1},Mic {4 - i},{9 - i},0.1,{x},{y},{z}\n" for i, (x, y, z) in enumerate(MICS)
        ),
        ("é;x;y;z\n" + rows(";", label="é{}")).encode("cp1252"),
    ],
)
def test_spreadsheets_as_people_save_them(tmp_path, text):
    np.testing.assert_allclose(load(tmp_path, "[array]\npositions = 'mics.csv'", text).mics, MICS)


@pytest.mark.parametrize(
    "mics",
    [
        [[1, 0.5, 0.7], [2, 1.5, 0.2], [3, 1, 1]],
        [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]],
        [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 0]],
    ],
)
def test_coordinates_that_resemble_a_count_or_a_total_are_coordinates(tmp_path, mics):
    text = "".join(f"{x},{y},{z}\n" for x, y, z in mics)
    assert load(tmp_path, "[array]\npositions = 'mics.csv'", text).mics.tolist() == mics


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows(",", decimal=","), "decimal commas"),
        ("x,y,z\n" + rows(",", decimal=","), "decimal commas"),
        ("x,1,2\ny,1,2\nz,1,1\n", "transpose"),
        ("x,y,z\n1,2,1\n2,,1\n", "line 3"),
        ("n,x,y,z\n2,1,1,1\n1,2,2,1\n", "sort"),
        ("0.5,0.7\n1.5,0.2\n", "2 coordinates"),
        ("x,y,z,channel\n1,1,1,2\n2,2,1,1\n", "numbered 2, 1; sort"),
        ("name,Ch,x,y,z\na,5,1,1,1\nb,3,2,2,1\n", "numbered 5, 3; sort"),
        ("Mic 2,1,1,1\nMic 1,2,2,1\n", "sort"),
        ("Mic 3;1;1;1\nMic 2;2;2;1\nMic 1;1;2;1\nMic 4;2;1;1\n", "numbered 3, 2, 1, 4; sort"),
        ("Kapsel 2 1 1 1\nKapsel 1 2 2 1\n", "sort"),
        ("Positions in cm\nx,y,z\n" + rows(","), "'Positions in cm' names a unit"),
        ("# Room 2 (inches)\n" + rows(" "), "names a unit"),
        ("x,y,z\n" + rows(",") + "All in millimetres\n", "names a unit"),
        ("x,y,z (cm)\n" + rows(","), "names a unit"),
        ("x,y,z,unit\n" + rows(",").replace("\n", ",cm\n"), "names a unit"),
        ("x,y,z\nyd,yd,yd\n" + rows(","), "unit"),
        ("x_mm;y_mm;z_mm\n1.700;500;900\n500;2.300;900\n", "thousands"),
        ("#DIV/0!,1,1\n" + rows(","), "line 1 has '#DIV/0!'"),
        ("x,x,y,z\n" + rows(",", label="{}"), "cannot tell x"),
        ("azimuth,elevation,radius\n" + rows(","), "line 1 looks like a header"),
        ("Listed as y, x, z\n" + rows(";"), "line 1 looks like a header"),
        ("mic,x,y,z\n" + rows(",", label="{}") + "Average,1.35,1.8,1.3\n", "line 6.*delete"),
        ("mic,x,y,z\n" + rows(",", label="{}") + "Summe,5.4,7.2,5.2\n", "line 6.*delete"),
        (rows(",") + "5.4,7.2,5.2\n", "line 5 is the total"),
        ("x,y,z\n1,1,1\ny,x,z\n1,2,1\n", "second table"),
        ("x (furlongs),y,z\n" + rows(","), "unit"),
        (rows(",").encode("utf-16"), "UTF-8"),
        ("", "no row"),
    ],
)
def test_ambiguous_spreadsheets_name_their_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, "[array]\npositions = 'mics.csv'", text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[room]", "[rooom]", "'rooom'; here you can use room"),
        ("0.2", "0,2", "line 5"),
        pytest.param("0.2", "[" * 5000 + "]" * 5000, "nests too deeply", id="deep"),
        pytest.param("0.2", "1" * 5000, "too long a number", id="long"),
        ("0.2", "0.01", "cannot have an rt60"),
        ("0.2", "200", "seconds"),
        ("0.2", "nan", "finite"),
        ("0.2", "0.2\nabsorption = 0.3", "not both"),
        ("[3, 3, 3]", "[300, 300, 300]", "centimetres"),
        ("[3, 3, 3]", "[3, 3]", "size"),
        ("[3, 3, 3]", "[2, 3, 3]", "channel 4.* outside the room"),
        (str(MICS), str((100 * np.array(MICS)).tolist()), "centimetres"),
        (str(MICS), str(np.transpose(MICS).tolist()), "transposed"),
        (str(MICS), str([*MICS, MICS[1]]), "2 and 5 are in the same place"),
        (str(MICS), str([[i / 100, 1, 1] for i in range(129)]), "128"),
        (str(MICS), "'absent.csv'", "no positions file"),
        ("[room]", "ambisonics = 'ambix'\n[room]", "either"),
        ("0.2", "0.2\n[search]\ncell = 0.001", "limit"),
        ("0.2", "0.2\n[search]\nheight = 140", "height"),
    ],
)
def test_a_bad_setup_gets_one_line_with_its_cause(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load(tmp_path, TOML.replace(old, new))
    assert "\n" not in str(raised.value)
