import json


def test_train_make_default_predict_and_go_back(command, tmp_path):
    rows = [f"00{n};{'ab'[n % 2]};{(10, 60)[n % 2] + n},5\n" for n in range(16)]
    (tmp_path / "cohort.csv").write_text("patient;group;MDTc\n" + "".join(rows))
    train = "train", "cohort.csv", "--out", "m.json", "--permutations", 0, "--resamples", 0
    assert "now the clinic's default" in command(*train, "--default")
    assert "exists already" in command(*train, refused=True)

    found = json.loads(command("predict", "cohort.csv", "--json"))
    assert "own 16 patients" in found["basis"]
    first = [(row["patient"], row["prediction"]["likely"]) for row in found["predictions"][:2]]
    assert first == [("000", ["a"]), ("001", ["b"])]

    assert "In use: the reference model" in command("model", "--reference")
    shown = command("predict", "cohort.csv")
    assert "No motion deficit in the tests done" in shown
    assert "simulated cohort and is not clinically validated" in shown
    assert "In use: the clinic's model" in command("model", "--use", "m.json")
