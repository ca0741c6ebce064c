import json
from types import SimpleNamespace

from studyhall.evals import interview_answers, short_answers
from studyhall.evidence import Judge

QUESTION = "Explain how a list differs from a tuple."
POINTS = ["Lists are mutable", "Tuples can be dictionary keys"]
ANSWERS = [". ".join(POINTS), POINTS[0], "Round brackets look nicer.", ""]


def evaluate(kind, folder, rows):
    (folder / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return kind.evaluate(folder, SimpleNamespace(judge=Judge(None)))


def test_short_answer_predictions_owe_nothing_to_the_labels(tmp_path):
    shared = {"question_id": "q", "question": QUESTION, "rubric": "\n".join(POINTS), "max_score": 4}
    right, backwards = (
        evaluate(
            short_answers,
            tmp_path,
            [
                {"id": str(n), "answer": answer, "score": scores[n], **shared}
                for n, answer in enumerate(ANSWERS)
            ],
        )
        for scores in ([4, 2, 0, 0], [0, 2, 4, 0])
    )
    assert right.predictions == backwards.predictions == {"0": 4, "1": 2, "2": 0, "3": 0}
    assert right.figures["unseen_rmse"] == 0 < backwards.figures["unseen_rmse"]


def test_interview_tags_are_counted(tmp_path):
    rows = [
        {"id": str(n), "question": QUESTION, "key_points": POINTS, "answer": answer, "tag": "weak"}
        for n, answer in enumerate(ANSWERS)
    ]
    report = evaluate(interview_answers, tmp_path, rows)
    assert list(report.predictions.values()) == ["excellent", "adequate", "weak", "no_answer"]
    assert (report.figures["accuracy"], report.figures["weak_tagged_excellent"]) == (0.25, 1)
