#include "util/numbers.hpp"

#include <gtest/gtest.h>

#include "observe/analysis/kernel_names.hpp"

namespace cuready {
namespace {

TEST(Numbers, GroupsThousands) {
  EXPECT_EQ(with_commas(0), "0");
  EXPECT_EQ(with_commas(1024), "1,024");
  EXPECT_EQ(with_commas(1'000'005), "1,000,005");
  EXPECT_EQ(count_of(1, "launch", "launches"), "1 launch");
  EXPECT_EQ(count_of(2000, "launch", "launches"), "2,000 launches");
}

TEST(Numbers, KeepsThreeDigitsWhenRoundingCarries) {
  EXPECT_EQ(three_digits(0.031249), "0.0312");
  EXPECT_EQ(three_digits(4.5), "4.50");
  EXPECT_EQ(three_digits(9.996), "10.0");
  EXPECT_EQ(three_digits(99.96), "100");
  EXPECT_EQ(three_digits(12'345), "12,300");
}

TEST(Numbers, ChoosesTheUnitAfterRounding) {
  EXPECT_EQ(format_duration(Nanoseconds(850)), "850 ns");
  EXPECT_EQ(format_duration(Nanoseconds(17'240)), "17.2 us");
  EXPECT_EQ(format_duration(Nanoseconds(999'700)), "1.00 ms");
  EXPECT_EQ(format_duration(Nanoseconds(11'079'881'000)), "11.1 s");
}

TEST(Numbers, ASmallShareIsNotZero) {
  EXPECT_EQ(format_percent(0), "0.0%");
  EXPECT_EQ(format_percent(1e-7), "<0.1%");
  EXPECT_EQ(format_percent(0.125), "12.5%");
  EXPECT_EQ(share_of(Nanoseconds(1), Nanoseconds(0)), 0);
}

TEST(KernelNames, DemanglesOnlyWhatIsMangled) {
  EXPECT_EQ(kernel_signature("_Z4spinILi20EEvv"), "void spin<20>()");
  EXPECT_EQ(kernel_signature("f"), "f");
  EXPECT_EQ(kernel_signature("_Zbroken"), "_Zbroken");
}

TEST(KernelNames, DropsReturnTypeAndParameters) {
  EXPECT_EQ(short_kernel_name("void spin<20>()"), "spin<20>");
  EXPECT_EQ(short_kernel_name("(anonymous namespace)::k(void (*)(int), int*)"), "k");
  EXPECT_EQ(short_kernel_name("triton_poi_fused_add_0"), "triton_poi_fused_add_0");
}

TEST(KernelNames, DifferWhereTheShortOnesWouldNot) {
  const std::string start = "void at::native::vectorized_elementwise_kernel<4, at::native::";
  const std::vector<std::string> names = {start + "MulFunctor<float>>(int)",
                                          start + "AddFunctor<float>>(int)",
                                          start + "AddFunctor<double>>(int)"};
  EXPECT_EQ(distinct_kernel_name(names[0], names),
            "at::native::vectorized_elementwise_kernel<...MulFunctor...>");
  EXPECT_EQ(distinct_kernel_name(names[1], names),
            "at::native::vectorized_elementwise_kernel<...> #2");
  EXPECT_EQ(distinct_kernel_name("k()", names), "k");
}

TEST(KernelNames, ShortensPyTorchsNames) {
  const std::string signature = kernel_signature(
      "_ZN2at6native13reduce_kernelILi512ELi1ENS0_8ReduceOpIfNS0_14func_wrapper_tIfZNS0_11sum_"
      "functorIfffEclERNS_14TensorIteratorEEUlffE_EEjfLi4ELi4EEEEEvT1_");
  EXPECT_EQ(short_kernel_name(signature), "at::native::reduce_kernel<...>");
  EXPECT_EQ(short_kernel_name(std::string(100, 'n') + "::k()"),
            "..." + std::string(50, 'n') + "::k");
}

}  // namespace
}  // namespace cuready
