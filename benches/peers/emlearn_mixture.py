#!/usr/bin/env python3
"""Trains emlearn's Gaussian mixture, and writes it as a subject for tests/c/costs.c.

    emlearn_mixture.py TRAINING SUBJECT.c

The memory benchmark calls this. It prints the folder of emlearn's headers. The threshold is the
lowest score in training, which for 1,000 rows aims at learnlet's default rate of false alarms.
"""

import sys
from pathlib import Path

import emlearn
import numpy
from sklearn.mixture import GaussianMixture

COMPONENTS = 3

numpy.seterr(under="ignore")  # importing emlearn makes an underflow an error
training, subject = sys.argv[1:]
readings = numpy.loadtxt(training).reshape(-1, 1)
mixture = GaussianMixture(COMPONENTS, random_state=0).fit(readings)
Path(subject).write_text(f"""
#include <stdbool.h>
#include <stdint.h>
{emlearn.convert(mixture).save(name="mixture")}
void set_up(void) {{}}

int judge(int32_t reading) {{
    float value = (float)reading, parts[{COMPONENTS}], score;
    mixture_score(&value, 1, parts, &score);
    return score < {mixture.score_samples(readings).min():.8e}f;
}}
""")
print(emlearn.includedir)
