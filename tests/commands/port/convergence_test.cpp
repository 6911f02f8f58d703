#include "commands/port/warp/convergence.hpp"

#include <gmock/gmock.h>

namespace cuready::port {
namespace {

/// The mask for the call `HERE()` in a kernel with this body.
std::string mask_in_kernel(const std::string& body, const std::string& before = "") {
  SourceTree tree;
  tree.put("a.cu", before + "\n__global__ void kernel(int* data, int n) { int t = threadIdx.x; " +
                       body + " }");
  CodeIndex code;
  code.refresh(tree, {.cuda = {13}, .archs = {{90}}}, {});
  FlowCache flows(code);
  return Convergence(flows).mask_at(code.find("HERE").at(0)).expression;
}

TEST(Convergence, IsFullWhereEveryLiveLaneArrives) {
  for (const char* body : {
           "if (t >= n) return; HERE();",
           "for (int i = t; i < n; i += 32) { if (data[i]) break; } HERE();",
           "for (int i = 0; i < n; ++i) { if (n == 3) continue; HERE(); }",
           "if (blockIdx.x < data[0]) HERE();",
           "if (t / 32 == 0) HERE();",
           "int i = t; i = 0; while (i < 5) { HERE(); ++i; }",
           "while (__any(data[t])) HERE();",
           "if (__shfl(t, 0)) HERE();",
           "if (HERE() > t) return;",
           "switch (n) { case 0: { data[t] = 0; break; } default: HERE(); }",
           "switch (t) { case 0: break; } HERE();",
           "unknown(t && n, HERE());",
           "TWICE(n = HERE(); ++n;) __syncthreads();",
           "for (int i = 0; i < n; ++i) { HERE(); if (t) { if (data[t]) continue; } }",
       }) {
    EXPECT_EQ(mask_in_kernel(body), "0xffffffff") << body;
  }
}

TEST(Convergence, IsNarrowedByAConditionThatMayDiffer) {
  for (const char* body : {
           "if (t < 16) HERE();",
           "if (t <= 32) HERE();",
           "if ((t + 1) / 32) HERE();",
           "if (threadIdx.y) HERE();",
           "if (data[t]) HERE();",
           "if (unknown()) HERE();",
           "int k = 0; if (t) k = 1; if (k) HERE();",
           "int k = 0; while (k < t) ++k; if (k) HERE();",
           "int k = t; { int k = 0; } if (k) HERE();",
           "int k = 0; change(k); if (k) HERE();",
           "int k = 0; unknown(&k); if (k) HERE();",
           "int k = 0; asm(\"\" : \"=r\"(k)); if (k) HERE();",
           "for (int k = 0; k < n; k += t) HERE();",
           "int k = 0; for (int i = 0; i < n; ++i) { if (k) HERE(); k = t; }",
           "if (LANE) HERE();",
           "for (int k = 0; k < n;) { HERE(); if (data[t]) continue; ++k; }",
           "for (;;) { HERE(); if (t == n) break; }",
           "n = t ? HERE() : 0;",
           "for (int i = 0; i < n; ++i) { if (i > 2) { if (t < i) break; } HERE(); }",
           "for (int i = 0; i < n; ++i) { if (t < i) data[t] = 0; else break; HERE(); }",
           "while (n) { if (t == 1) continue; else if (t == 2) continue; HERE(); }",
           "n = t && HERE();",
           "if (t < n && HERE()) return;",
           "int k = t; switch (n) { case 0: k = 0; break; case 1: if (k) HERE(); }",
       }) {
    EXPECT_THAT(
        mask_in_kernel(body, "#define LANE (threadIdx.x & 31)\n__device__ void change(int& x) {}"),
        testing::StartsWith("lanes_in_"))
        << body;
  }
}

TEST(Convergence, TakesTheOtherLanesAfterAFailedTest) {
  EXPECT_EQ(mask_in_kernel("n = t ? 0 : HERE();"), "~lanes_in_test1");
  EXPECT_EQ(mask_in_kernel("n = t || HERE();"), "~lanes_in_test1");
}

TEST(Convergence, IsUnknownWhereNoVoteCanTell) {
  for (const char* body : {
           "for (int i = 0; i < n; ++i) { HERE(); if (t == i) { if (data[t]) break; } }",
           "for (int i = 0; i < n; ++i) { if (t == i) continue; HERE(); if (t > i) break; }",
           "for (int i : numbers) HERE();",
           "n = t ? (data[t] ? HERE() : 1) : 0;",
           "n = t || data[t] && HERE();",
           "while (t && HERE()) {}",
           "TWICE(if (t) n = HERE(););",
           "while (n) { if (t < n) data[t] = 0; else { HERE(); break; } }",
           "for (int i = 0; i < n; ++i) { if (t) { if (data[t]) continue; } HERE(); }",
           "switch (t) { case 0: HERE(); }",
           "EACH(i, n) { HERE(); }",
           "auto f = [] { HERE(); };",
           "if (t) goto end; HERE(); end:;",
       }) {
    EXPECT_EQ(mask_in_kernel(body), "") << body;
  }
}

TEST(Convergence, PassesTheMaskToAMethodThatIsSurelyTheProjects) {
  const std::string type = "struct S { __device__ void f() { HERE(); } };";
  EXPECT_EQ(mask_in_kernel("if (t < 16) s.f();", type), "lane_mask");
  EXPECT_EQ(mask_in_kernel("int f = 0; if (t < 16) s.f();", type), "lane_mask");
  EXPECT_EQ(mask_in_kernel("if (t < 16) s.f();", type + "using namespace cub;"), "");
}

TEST(Convergence, KnowsAClassTemplatesParameterToBeTheSameInAllLanes) {
  EXPECT_EQ(mask_in_kernel("s.f();",
                           "template <int Width> struct S {"
                           "  __device__ void f() { if (Width > 8) HERE(); } };"),
            "0xffffffff");
}

TEST(Convergence, TrustsTheCallersOfAFunctionThatAMacroDefines) {
  EXPECT_EQ(mask_in_kernel("", "#define MAKE(T) __device__ T f(T x) { return HERE(x); }"),
            "0xffffffff");
  EXPECT_EQ(mask_in_kernel("", "#define MAKE(T) __device__ T f(T x) { if (x) HERE(x); }"), "");
}

TEST(Convergence, NamesNoParameterThatAFunctionInACycleNeverGets) {
  SourceTree tree;
  tree.put("a.cu",
           "__device__ void g(int k);"
           "__device__ void f(int k) { FIRST(); g(k); }"
           "__device__ void g(int k) { SECOND(); if (k) f(k - 1); }"
           "__global__ void kernel() { switch (unknown()) { case 0: f(1); } }");
  CodeIndex code;
  code.refresh(tree, {.cuda = {13}, .archs = {{90}}}, {});
  FlowCache flows(code);
  Convergence convergence(flows);
  EXPECT_EQ(convergence.mask_at(code.find("FIRST").at(0)).expression, "0xffffffff");
  EXPECT_EQ(convergence.mask_at(code.find("SECOND").at(0)).expression, "0xffffffff");
}

TEST(Convergence, TrustsAMethodsCallersUnlessTheyPlainlyPart) {
  const std::string type = "struct S { virtual __device__ void f() { HERE(); } };";
  EXPECT_EQ(mask_in_kernel("if (unknown()) s.f();", type), "0xffffffff");
  EXPECT_EQ(mask_in_kernel("if (t < 16) s.f();", type), "");
  EXPECT_EQ(mask_in_kernel("for (int i = t; i < n; i += 32) s.f();", type), "");
  EXPECT_EQ(mask_in_kernel("if (data[t]) g(s);", type + "__device__ void g(S s) { s.f(); }"), "");
}

TEST(Convergence, LetsALeaderActForWhicheverLanesEnter) {
  const std::string counter =
      "struct S { virtual __device__ void f(int* p) { int m = __ballot(1);"
      "  if (threadIdx.x == __ffs(m) - 1) atomicAdd(p, __popc(m)); HERE(); } };";
  EXPECT_EQ(mask_in_kernel("if (t < 16) s.f(data);", counter), "lanes_on_entry");
  EXPECT_EQ(mask_in_kernel("", counter), "lanes_on_entry");
  EXPECT_EQ(mask_in_kernel("s.f(data);", counter), "0xffffffff");
}

TEST(Convergence, EntersALambdaThatMakesNoDecision) {
  EXPECT_EQ(mask_in_kernel("each<4>([&](int i) { data[i] = HERE(); });"), "0xffffffff");
  EXPECT_EQ(mask_in_kernel("each<4>([&](int i) { if (i < t) HERE(); });"), "");
}

TEST(Convergence, FollowsCalls) {
  const std::string helper = "__device__ void f(int k) { if (k) return; HERE(); }";
  EXPECT_EQ(mask_in_kernel("f(n);", helper), "0xffffffff");
  EXPECT_EQ(mask_in_kernel("f(t);", helper), "~lanes_in_if1");
  EXPECT_EQ(mask_in_kernel("if (t) f(n);", helper), "lane_mask");
  EXPECT_EQ(mask_in_kernel("", helper), "~lanes_in_if1");
  EXPECT_EQ(mask_in_kernel("if (t) f(n); switch (t) { case 0: f(n); }", helper), "");
}

TEST(Convergence, PassesTheMaskToAHelperThatOnlyLooksLikeABuiltIn) {
  const auto mask_in = [](const std::string& name) {
    return mask_in_kernel("if (t < 16) " + name + "(1);",
                          "__device__ void " + name + "(int k) { HERE(); }");
  };
  EXPECT_EQ(mask_in("__wait_for_warp"), "lane_mask");
  EXPECT_EQ(mask_in("__reduce_add_sync"), "");
}

TEST(Convergence, TakesNoHostFunctionForACaller) {
  const std::string helper = "__device__ void f(int k) { HERE(); }\n";
  for (const char* host : {
           "void g(int* p) { if (p[0]) f(p); }",
           "#define API extern\nAPI void g(int* p) { for (;;) { if (p[0]) f(p); } }",
           "#define float float\nfloat g(int* p) { if (p[0]) f(p); }",
       }) {
    EXPECT_EQ(mask_in_kernel("f(n);", helper + host), "0xffffffff") << host;
  }
}

TEST(Convergence, FindsDeviceCodeThatIsNotMarkedInPlace) {
  const std::string helper = "__device__ void f(int k) { HERE(); }\n";
  for (const char* caller : {
           "#define A __device__\n#define B A\nB void g(int* p) { if (p[0]) f(1); }",
           "#define Kernel(n) __global__ void n\nKernel(g)(int* p) { if (p[lane()]) f(1); }",
           "LIBRARY_KERNEL(g)(int* p) { if (p[lane()]) f(1); }",
           "__both__ void g(int* p) { if (p[0]) f(1); }",
           "LIBRARY_FUNCTION void g(int* p) { if (p[0]) f(1); }",
           "struct S { __device__ void g(int* p); }; void S::g(int* p) { if (p[0]) f(1); }",
           "void g(int* p) { if (p[0]) each([=] __device__ (int i) { f(1); }); }",
       }) {
    EXPECT_NE(mask_in_kernel("f(n);", helper + caller), "0xffffffff") << caller;
  }
}

}  // namespace
}  // namespace cuready::port
