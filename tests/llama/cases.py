"""Chooses the cases of llama.cpp's test-backend-ops that bear on a Llama model and are quick to emulate."""

import csv
import math
import re

OPERATORS = """ADD CONT CPY FLASH_ATTN_EXT GET_ROWS MUL MUL_MAT RMS_NORM ROPE SET_ROWS SOFT_MAX SWIGLU"""
# The attention that Llama has, with the default type of cache.
ATTENTION = r"hsk=(64|128),hsv=\1,.*sinks=0,max_bias=0\.0+,logit_softcap=0\.0+,.*type_K=f16,type_V=f16,"
# The parameters whose product measures a case's work.
SIZES = re.compile(r"\b(?:ne|ne_a|ne_src|nr|nr23|bs|be1|be2|m|n|k|hsk|nh|kv|nb)=(\[.*?\]|\d+)")
MOST_WORK = {"MUL_MAT": 1 << 23, "FLASH_ATTN_EXT": 1 << 24}


def is_wanted(operator, parameters):
    if operator not in OPERATORS.split() or (
        operator == "FLASH_ATTN_EXT" and not re.match(ATTENTION, parameters)
    ):
        return False
    work = math.prod(
        int(number) for sizes in SIZES.findall(parameters) for number in re.findall(r"\d+", sizes)
    )
    return work <= MOST_WORK.get(operator, 1 << 19)


def choose(support):
    """The names of each operator's cases, from the output of `test-backend-ops support --output csv`."""
    chosen = {operator: {} for operator in OPERATORS.split()}
    for row in csv.DictReader(support.splitlines()):
        if row["supported"] == "1" and is_wanted(row["op_name"], row["op_params"]):
            chosen[row["op_name"]][f"{row['op_name']}({row['op_params']})"] = None
    return {operator: list(names) for operator, names in chosen.items()}
