"""Random kernels that vote and shuffle under divergence, as trees of tuples.

An expression is text that C++ and Python read alike.
"""

import random

BLOCKS = [(32, 1), (64, 1), (48, 1), (100, 1), (8, 5), (20, 3)]
LOOPS = ["for", "while", "do", "macro", "range", "forever", "voting test", "voting step"]
CALLS = ["function", "overload", "template", "pasted", "macro", "method"]
CALLS += ["functor", "passed functor", "lambda", "passed lambda"]
SETTERS = ["plain", "pointer", "reference", "lambda", "macro", "parameter", "member"]
DEEPEST = 3


class Kernel:
    def __init__(self, name: str, seed: str):
        self.name = name
        self.random = random.Random(seed)
        self.shape = self.random.choice(BLOCKS)
        self.made = 0
        self.body = self.block(0, ["exit"], None) + [("mix", ("ballot", "1"))]

    def new_name(self, stem):
        self.made += 1
        return f"{stem}_{self.name}_{self.made}"

    def condition(self, index):
        pick = self.random.randrange
        return self.random.choice(
            [
                f"(lane * {pick(1, 9)}) % {pick(2, 9)} < {pick(1, 4)}",
                f"((h >> {pick(8)}) & 3) != 0",
                f"(lane + {index or 1}) % {pick(2, 5)} != 0",
                f"threadIdx.x < {self.random.choice([5, 16, 32, 64])}",
                f"blockIdx.x * blockDim.x + threadIdx.x < {self.random.choice([32, 128])}",
                "threadIdx.y != 1",
                f"n > {pick(5)}",
                "flag == 0",
                "flag != 0",
            ]
        )

    def expression(self, index, depth=0):
        kind = self.random.choice(
            ["ballot", "ballot", "any", "all", "leader"] + ["?", "&&", "||"] * (depth < 2)
        )
        inner = [
            self.expression(index, depth + 1) for _ in range({"?": 2}.get(kind, kind in "&&||"))
        ]
        return (kind, self.condition(index), *inner)

    def block(self, depth, jumps, index):
        return [self.statement(depth, jumps, index) for _ in range(self.random.randrange(1, 4))]

    def statement(self, depth, jumps, index):
        choose = self.random.choice
        kinds = ["mix"] * 3 + ["exchange", "dawdle", "set"] + ["jump"] * 2 * bool(jumps)
        kind = choose(
            kinds + ["if", "if", "loop", "loop", "switch", "call", "call"] * (depth < DEEPEST)
        )
        test = self.condition(index)
        if kind == "if":
            arms = [self.block(depth + 1, jumps, index) for _ in range(choose([1, 1, 2]))]
            return kind, choose(["plain", "plain", "declaring", "voting"]), test, arms
        if kind == "loop":
            own = self.new_name("i")
            turns = choose(["n", "lane % 4", "1 + (lane >> 4)"])
            body = self.block(depth + 1, jumps + ["break", "continue"], own)
            return kind, choose(LOOPS), own, turns, body
        if kind == "switch":
            sections = [self.block(depth + 2, jumps + ["break"], index) for _ in range(2)]
            return kind, choose(["lane % 5", "(h >> 3) % 5", "n"]), choose([True, False]), sections
        if kind == "call":
            style = choose(CALLS)
            body = self.block(depth + 1, ["break"] if style == "macro" else ["return"], None)
            return kind, style, self.new_name("f"), test, body
        if kind == "jump":
            return kind, choose(["plain", "plain", "macro"]), test, choose(jumps)
        if kind == "set":
            return kind, choose(SETTERS), test
        return kind, self.expression(index) if kind == "mix" else choose([1, 2, 5, 16])
