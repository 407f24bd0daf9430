import pytest

from aicd_plugins.sources.git.cleaning import with_credits_to, without_collection_marks, without_credits


@pytest.mark.parametrize(
    ("code", "cleaned"),
    [
        ("// Copyright 2020 The Team\nint a;\n", "int a;\n"),
        ("/**\n * Parses.\n * @author team\n */\n", "/**\n * Parses.\n */\n"),
        ("/* Copyright (c) The Team\r\n * Parses. */\r\n", "/*\r\n * Parses. */\r\n"),
        ("/* Parses.\n * Author: team */\n", "/* Parses.\n */\n"),
        ("/* Created by team on 1/2/19. */\nint a;\n", "int a;\n"),
        ('"""Copyright 2020 The Team\nParses."""\n', '"""\nParses."""\n'),
        ("<?php // Copyright The Team\necho 1;\n", "<?php \necho 1;\n"),
        ("// SPDX-FileCopyrightText: The Team\nint a;\n", "int a;\n"),
        ("__author__ = 'team'\na = 1\n", "a = 1\n"),
    ],
)
def test_credits_go_and_comments_stay_closed(code, cleaned):
    assert without_credits(code) == cleaned


@pytest.mark.parametrize(
    "code",
    [
        "    author: str\n",
        "copyright = read()\n",
        "#define COPYRIGHT 1\n",
        "// Frees what was created by open.\n",
    ],
)
def test_code_about_authors_stays(code):
    assert without_credits(code) == code


def test_collection_marks_are_levelled():
    code = "```java\r\npackage openai.task1;\r\n\r\nclass Task1_OPENAI {\r\n\tint a;\r\n}\r\n```"
    assert without_collection_marks(code, "x/Task1-OPENAI.java", "java") == "class Main {\n    int a;\n}\n"


def test_go_keeps_its_tabs_and_package():
    code = "package main\nfunc a() {\n\tb()\n}\n"
    assert without_collection_marks(code, "day1.go", "go") == code


@pytest.mark.parametrize(
    ("code", "masked"),
    [
        ("/* Author: Some One */\r\n", "/* Author: alias */\r\n"),
        (" * @author Some One\r\n", " * @author alias\r\n"),
        ("__author__ = 'Some One'\n", "__author__ = 'alias'\n"),
        ("//  Copyright © 2019 Some One.\n", "//  Copyright alias\n"),
        ("    author: str\n", "    author: str\n"),
        ("// Frees what was created by open.\n", "// Frees what was created by open.\n"),
    ],
)
def test_an_alias_takes_the_place_of_a_credited_name(code, masked):
    assert with_credits_to("alias", code) == masked
