"""Rows in the layouts of SemEval-2026 Task 13: the Hub's data set, Kaggle's test file, and a submission."""

import json

import pandas as pd

HUB_NAME = "DaniilOr/SemEval-2026-Task13"
CLASSES = {
    "a": ["human", "machine"],
    "b": [
        *("human", "deepseek", "qwen", "01-ai", "bigcode", "gemma", "phi"),
        *("meta-llama", "ibm-granite", "mistral", "openai"),
    ],
    "c": ["human", "machine", "hybrid", "adversarial"],
}
_SPELLINGS = {"cpp": "C++", "csharp": "C#", "php": "PHP", "javascript": "JavaScript", "typescript": "TypeScript"}


def write_data_set(folder, train, validation):
    """Write the Hub's layout from two tables that have the corpus's columns."""
    configs = []
    for letter, classes in CLASSES.items():
        prefix, column = f"task_{letter}/task_{letter}", "family" if letter == "b" else "origin"
        paths = {
            "train": f"{prefix}_training_set{'' if letter == 'b' else '_1'}.parquet",
            "validation": f"{prefix}_validation_set.parquet",
            "test": f"{prefix}_test_set_sample.parquet",
        }
        (folder / prefix).parent.mkdir(parents=True)
        for path, rows in zip(paths.values(), (train, validation, validation), strict=True):
            rows = rows[rows[column].isin(classes)]
            languages = [_SPELLINGS.get(name, name.title()) for name in rows["language"]]
            rows = rows.assign(label=rows[column].map(classes.index), language=languages)
            rows[["code", "generator", "label", "language"]].to_parquet(folder / path, index=False)
        files = [{"split": split, "path": path} for split, path in paths.items()]
        configs.append({"config_name": letter.upper(), "data_files": files})
    (folder / "README.md").write_text(f"---\nconfigs: {json.dumps(configs)}\n---\n")


def write_kaggle_test(path, code):
    pd.DataFrame({"ID": range(1000, 1000 + 7 * len(code), 7), "code": list(code)}).to_parquet(path, index=False)


def check_submission(path, test_file, letter, id_header):
    """The task wants two columns, each id of the test file, and one of the subtask's integer labels for each."""
    submission = pd.read_csv(path)
    assert list(submission.columns) == [id_header, "label"]
    assert submission[id_header].tolist() == pd.read_parquet(test_file)["ID"].tolist()
    assert set(map(str, submission["label"])) <= set(map(str, range(len(CLASSES[letter]))))
