"""Writes a kernel as CUDA 8 took it: votes and shuffles have no masks."""

PARAMETERS = "unsigned& h, int lane, int n"
ARGUMENTS = "h, lane, n"
MIX_PRESENT = "h = h * 31 + __ballot(1)"

SETTERS = {
    "plain": "if ({test}) flag = 1;",
    "pointer": "{{ int* where = &flag; if ({test}) *where = 1; }}",
    "reference": "{{ int& same = flag; same |= {test}; }}",
    "lambda": "{{ auto raise = [&] {{ if ({test}) flag = 1; }}; raise(); }}",
    "macro": "RAISE_IF({test});",
    "parameter": "raise_if(flag, {test});",
    "member": "Raiser{{flag}}.raise_if({test});",
}

LOOPS = {
    "for": "for (int {i} = 0; {i} < {turns}; ++{i}) {{\n{body}\n}}",
    "while": "{{ int {i} = -1; while (++{i} < {turns}) {{\n{body}\n}} }}",
    "do": "{{ int {i} = 0; do {{\n{body}\n}} while (++{i} < {turns}); }}",
    "macro": "EACH({i}, {turns}) {{\n{body}\n}}",
    "range": "{{ const int all_{i}[] = {{0, 1}}; for (int {i} : all_{i}) {{\n{body}\n}} }}",
    "forever": "for (int {i} = 0;; ++{i}) {{ if ({i} >= {turns}) break;\n{body}\n}}",
    "voting test": "for (int {i} = 0; (" + MIX_PRESENT + ", {i} < {turns}); ++{i}) {{\n{body}\n}}",
    "voting step": "for (int {i} = 0; {i} < {turns}; ++{i}, " + MIX_PRESENT + ") {{\n{body}\n}}",
}

# Each style has a definition and a call.
FUNCTION = "({parameters}) {{ int flag = 0;\n{body}\n}}"
FUNCTOR = "struct {name} {{ DEVICE void operator()" + FUNCTION + " }};\n"
RUNNER = (
    "template <class Work> DEVICE void run_{name}(Work work, bool wanted, {parameters}) {{\n"
    "if (wanted) work({arguments});\n}}"
)
CALLS = {
    "function": ("DEVICE void {name}" + FUNCTION, "if ({test}) {name}({arguments});"),
    "overload": (
        "DEVICE void {name}(unsigned& h, float lane, int n) {{ h = __ballot(lane > n); }}\n"
        "__device__ void {name}" + FUNCTION,
        "if ({test}) {name}({arguments});",
    ),
    "template": (
        "template <int Size> __device__ void {name}" + FUNCTION,
        "if ({test}) {name}<2>({arguments});",
    ),
    "pasted": (
        "template <class Any> DEVICE void {name}_up(unsigned& h, Any, int) {{ h = __ballot(1); }}\n"
        "#define MAKE_{name}(way) DEVICE void {name}_##way({parameters}) "
        "{{ int flag = 0; {line} }}\nMAKE_{name}(up)",
        "if ({test}) {name}_up({arguments});",
    ),
    "macro": (
        "#define {name}({arguments}) do {{ int flag = 0; {line} }} while (0)",
        "if ({test}) {name}({arguments});",
    ),
    "method": (
        "struct Owner_{name} {{ DEVICE void {name}" + FUNCTION + " }};",
        "{{ Owner_{name} owner; if ({test}) owner.{name}({arguments}); }}",
    ),
    "functor": (FUNCTOR, "if ({test}) {name}()({arguments});"),
    "passed functor": (FUNCTOR + RUNNER, "run_{name}({name}(), {test}, {arguments});"),
    "lambda": ("", "{{ auto {name} = []" + FUNCTION + ";\nif ({test}) {name}({arguments}); }}"),
    "passed lambda": (RUNNER, "run_{name}([]" + FUNCTION + ", {test}, {arguments});"),
}


def expression_text(expression):
    kind, test, *inner = expression
    parts = [expression_text(each) for each in inner]
    if kind == "?":
        return f"({test} ? {parts[0]} : {parts[1]})"
    if kind == "leader":
        return "__shfl(h, __ffs(__ballot(1)) - 1)"
    if parts:
        return f"({test} {kind} {parts[0]})"
    return f"__ballot({test})" if kind == "ballot" else f"(__{kind}({test}) != 0)"


class Writer:
    def __init__(self):
        self.definitions = []

    def block(self, statements):
        return "\n".join(getattr(self, f"write_{kind}")(*parts) for kind, *parts in statements)

    def write_dawdle(self, _):
        return "dawdle();"

    def write_mix(self, expression):
        return f"h = h * 31 + {expression_text(expression)};"

    def write_exchange(self, distance):
        return (
            f"{{ const unsigned here = __ballot(1), other = __shfl_xor(h, {distance});\n"
            f"h = h * 31 + ((here >> (lane ^ {distance}) & 1) ? other : 0); }}"
        )

    def write_set(self, style, test):
        return SETTERS[style].format(test=test)

    def write_jump(self, style, test, jump):
        if jump == "exit" and style == "plain":
            return f"if ({test}) {{ out[thread] = h; return; }}"
        return f"{jump.upper()}_IF({test});" if style == "macro" else f"if ({test}) {jump};"

    def write_if(self, style, test, arms):
        if style == "declaring":
            test = f"const bool holds = {test}"
        elif style == "voting":
            test = f"{test} && lane != __ffs(__ballot(1)) - 1"
        return f"if ({test}) " + " else ".join(f"{{\n{self.block(arm)}\n}}" for arm in arms)

    def write_switch(self, value, has_default, sections):
        first, second = map(self.block, sections)
        label = "default" if has_default else "case 3"
        return f"switch ({value}) {{\ncase 0:\ncase 1:\n{first}\nbreak;\n{label}:\n{second}\n}}"

    def write_loop(self, style, index, turns, body):
        return LOOPS[style].format(i=index, turns=turns, body=self.block(body))

    def write_call(self, style, name, test, body):
        text = self.block(body)
        fields = {"name": name, "test": test, "body": text, "line": text.replace("\n", " \\\n")}
        fields.update(parameters=PARAMETERS, arguments=ARGUMENTS)
        definition, call = (template.format(**fields) for template in CALLS[style])
        self.definitions.append(definition)
        return call


def kernel_text(kernel):
    writer = Writer()
    body = writer.block(kernel.body)
    return "\n".join(writer.definitions) + (
        f"\n__global__ void {kernel.name}(unsigned* out, int n) {{\n"
        "if (blockIdx.x == 0) return;\n"
        "const int thread = threadIdx.y * blockDim.x + threadIdx.x, lane = thread % 32;\n"
        f"unsigned h = thread * 2654435761u;\nint flag = 0;\n{body}\n"
        "__syncthreads();\nout[thread] = h;\n}\n"
    )
