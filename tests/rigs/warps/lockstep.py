"""Gives the answer that a kernel has when its warps run in lockstep."""

from collections import defaultdict
from functools import lru_cache
from types import SimpleNamespace

WORD = 0xFFFFFFFF
MOST_TURNS = 4


@lru_cache(maxsize=None)
def compiled(expression):
    return compile(expression, "kernel", "eval")


class Warp:
    def __init__(self, shape, first):
        width, height = shape
        self.threads = [
            {
                "lane": thread % 32,
                "h": thread * 2654435761 & WORD,
                "n": 3,
                "flag": 0,
                "threadIdx": SimpleNamespace(x=thread % width, y=thread // width),
                "blockDim": SimpleNamespace(x=width),
                "blockIdx": SimpleNamespace(x=1),
            }
            for thread in range(first, min(first + 32, width * height))
        ]

    def value(self, expression, lane):
        return int(eval(compiled(expression), {}, self.threads[lane]))

    def those(self, test, lanes):
        return {lane for lane in lanes if self.value(test, lane)}

    def assign(self, name, values):
        for lane, value in values.items():
            self.threads[lane][name] = value

    def mix(self, values):
        self.assign("h", {k: (self.threads[k]["h"] * 31 + v) & WORD for k, v in values.items()})

    def evaluate(self, expression, lanes):
        kind, test, *inner = expression
        holds = self.those(test, lanes)
        if kind == "?":
            return {**self.evaluate(inner[0], holds), **self.evaluate(inner[1], lanes - holds)}
        if kind in ("&&", "||"):
            right = self.evaluate(inner[0], holds if kind == "&&" else lanes - holds)
            return {lane: int(bool(right.get(lane, kind == "||"))) for lane in lanes}
        answer = {
            "ballot": sum(1 << lane for lane in holds),
            "any": int(bool(holds)),
            "all": int(holds == lanes),
            "leader": self.threads[min(lanes, default=0)]["h"],
        }
        return dict.fromkeys(lanes, answer[kind])

    def run(self, block, lanes, jumped):
        """Gives the lanes that come out at the block's end, and adds the others to `jumped`."""
        for kind, *parts in block:
            if lanes:
                lanes = getattr(self, f"run_{kind}")(lanes, jumped, *parts)
        return lanes

    def run_dawdle(self, lanes, jumped, _):
        return lanes

    def run_mix(self, lanes, jumped, expression):
        self.mix(self.evaluate(expression, lanes))
        return lanes

    def run_exchange(self, lanes, jumped, distance):
        self.mix(
            {k: self.threads[k ^ distance]["h"] if k ^ distance in lanes else 0 for k in lanes}
        )
        return lanes

    def run_set(self, lanes, jumped, style, test):
        self.assign("flag", dict.fromkeys(self.those(test, lanes), 1))
        return lanes

    def run_jump(self, lanes, jumped, style, test, jump):
        leaving = self.those(test, lanes)
        jumped[jump] |= leaving
        return lanes - leaving

    def run_if(self, lanes, jumped, style, test, arms):
        holds = self.those(test, lanes)
        if style == "voting" and holds:
            holds = {lane for lane in holds if lane != min(holds)}
        return self.run(arms[0], holds, jumped) | self.run(sum(arms[1:], []), lanes - holds, jumped)

    def run_switch(self, lanes, jumped, value, has_default, sections):
        first = self.those(f"{value} < 2", lanes)
        second = lanes - first if has_default else self.those(f"{value} == 3", lanes)
        inner = defaultdict(set)
        self.run(sections[0], first, inner)
        self.run(sections[1], second, inner)
        return self.pass_on(lanes, inner, jumped, ["continue", "return", "exit"])

    def run_loop(self, lanes, jumped, style, index, turns, body):
        inside = lanes
        for turn in range(MOST_TURNS + 1):
            self.assign(index, dict.fromkeys(inside, turn))
            if style == "voting test":
                self.mix(self.evaluate(("ballot", "1"), inside))
            if turn or style != "do":
                inside = self.those(f"{index} < {2 if style == 'range' else turns}", inside)
            inner = defaultdict(set)
            inside = self.run(body, inside, inner) | inner["continue"]
            lanes = self.pass_on(lanes, inner, jumped, ["return", "exit"])
            if style == "voting step":
                self.mix(self.evaluate(("ballot", "1"), inside))
        return lanes

    def run_call(self, lanes, jumped, style, name, test, body):
        calling = self.those(test, lanes)
        flags = {lane: self.threads[lane]["flag"] for lane in calling}
        self.assign("flag", dict.fromkeys(calling, 0))
        self.run(body, calling, defaultdict(set))
        self.assign("flag", flags)
        return lanes

    @staticmethod
    def pass_on(lanes, inner, jumped, jumps):
        for jump in jumps:
            jumped[jump] |= inner[jump]
            lanes = lanes - inner[jump]
        return lanes


def checksum(kernel):
    total = 0
    for first in range(0, kernel.shape[0] * kernel.shape[1], 32):
        warp = Warp(kernel.shape, first)
        warp.run(kernel.body, set(range(len(warp.threads))), defaultdict(set))
        for thread in warp.threads:
            total = (total * 33 + thread["h"]) & WORD
    return total
