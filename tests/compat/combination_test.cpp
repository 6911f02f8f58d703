#include "compat/combination.hpp"

#include <gmock/gmock.h>

#include "compat/architectures.hpp"
#include "support/locations.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::vector<std::string>> rows_of(const std::string& name) {
  const std::string text = read_text(source_path("tests/compat/fixtures/" + name));
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : split_lines(text)) {
    if (const auto words = split_words(line); !line.starts_with('#')) {
      rows.emplace_back(words.begin(), words.end());
    }
  }
  return rows;
}

/// "cuda 12.4 gpu 2080ti" as the options would give it.
Assessment assess_words(std::string_view text) {
  Combination parts;
  const auto words = split_words(text);
  const std::map<std::string_view, std::optional<Version>*> versions = {{"cuda", &parts.cuda},
                                                                        {"driver", &parts.driver},
                                                                        {"cudnn", &parts.cudnn},
                                                                        {"cmake", &parts.cmake},
                                                                        {"glibc", &parts.glibc}};
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string_view value = words.at(i + 1);
    if (words[i] == "gpu") {
      parts.gpus.push_back(required(find_gpu(value)));
    } else if (words[i] == "compiler") {
      parts.compiler = required(CompilerId::parse(value));
    } else if (words[i] == "std") {
      parts.standard = parse_standard(value);
    } else if (words[i] == "os") {
      parts.platform = required(parse_platform(value));
    } else {
      *versions.at(words[i]) = required(Version::parse(value));
    }
  }
  return assess(parts);
}

TEST(Compat, AgreesWithEveryRealCompile) {
  const auto rows = rows_of("compiles.txt");
  ASSERT_EQ(rows.size(), 149);
  for (const auto& row : rows) {
    const std::string parts = "cuda " + row[0] + " compiler " + row[1] + " std " + row[2];
    EXPECT_EQ(assess_words(parts).verdict, row[3] == "ok" ? Verdict::works : Verdict::fails)
        << parts;
  }
}

TEST(Compat, AgreesWithWhatRealToolkitsList) {
  const auto rows = rows_of("gpu_code.txt");
  ASSERT_EQ(rows.size(), 10);
  for (const auto& row : rows) {
    std::vector<std::string> tabled;
    for (const Arch& arch : archs_of_release(required(Version::parse(row[0])))) {
      tabled.push_back(arch.sm());
    }
    EXPECT_THAT(tabled, testing::UnorderedElementsAreArray(row.begin() + 1, row.end())) << row[0];
  }
}

TEST(Compat, NamesTheCauseAndTheNumberThatMatters) {
  for (const auto& [parts, id, words] : std::vector<std::array<const char*, 3>>{
           {"cuda 11.0 gpu 3090", "arch-too-new-for-toolkit", "arch=compute_80,code=compute_80"},
           {"cuda 11.8 gpu sm_90a", "arch-too-new-for-toolkit", "12.0"},
           {"cuda 12.0 gpu k80", "arch-dropped-by-toolkit", "11.8"},
           {"cuda 12.0 gpu sm_77", "arch-name-invalid", "sm_77"},
           {"cuda 12.0 gpu jetson-nano", "jetson-cuda-too-new", "10.2"},
           {"cuda 10.2 driver 418.39", "driver-too-old", "440.33"},
           {"cuda 13.0 driver 575", "driver-too-old", "580"},
           {"cuda 12.0 driver 11.8", "driver-too-old", "11.8"},
           {"cuda 12.0 driver 526.98 os wsl", "driver-too-old", "527.41"},
           {"gpu gtx1080 driver 590.44.01", "driver-dropped-gpu", "580"},
           {"cuda 12.4 compiler clang-18", "clang-too-new", "12.6"},
           {"cuda 10.0 compiler msvc-19.29", "msvc-too-new", "14.16"},
           {"cuda 10.0 compiler vs2019", "msvc-too-new", "14.16"},
           {"cuda 10.1.1 compiler v142", "msvc-stl-needs-newer-cuda", "10.1.243"},
           {"cuda 10.1.168 compiler v142", "msvc-stl-needs-newer-cuda", "10.1.243"},
           {"cuda 12.1 compiler msvc-14.40", "msvc-too-new", "12.4"},
           {"cuda 11.5 compiler msvc-19.41", "msvc-too-new", "14.29"},
           {"cuda 13.0 compiler msvc-19.16", "msvc-too-old", "19.20"},
           {"cuda 13.2 compiler msvc-19.52", "msvc-stl-needs-newer-cuda", "13.3"},
           {"cuda 12.4 compiler gcc-12 os windows", "windows-needs-msvc", "MSVC"},
           {"cuda 11.5 compiler gcc-11", "gcc11-std-function-packs", "g++-10"},
           {"cuda 12.9 glibc 2.41", "glibc-cospi-noexcept", "13.0"},
           {"cuda 13.1 glibc 2.42", "glibc-cospi-noexcept", "13.2"},
           {"cuda 10.2 std 17", "cxx-standard-too-new", "11.0"},
           {"cuda 12.0 cudnn 7.6.5", "cudnn-does-not-fit", "8.8 or later"},
           {"cuda 12.9 cudnn 9.12 gpu v100", "cudnn-does-not-fit", "8.8 to 9.10"},
           {"gpu k80 gpu 5090", "no-toolkit-fits", "nearest"}}) {
    const Assessment assessment = assess_words(parts);
    ASSERT_EQ(assessment.verdict, Verdict::fails) << parts;
    EXPECT_EQ(assessment.findings[0].id, id) << parts;
    EXPECT_THAT(words_of(assessment.findings[0]), HasSubstr(words)) << parts;
  }
}

TEST(Compat, WorksAtTheEdgeOfEachRule) {
  for (const char* parts :
       {"cuda 11.1 gpu 3090", "cuda 12.9 gpu sm_53", "cuda 10.2 gpu jetson-nano",
        "cuda 12 gpu 5090", "cuda 12.2 driver 535", "cuda 10.0 driver 580.65.06",
        "cuda 12.4 compiler msvc-19.41", "cuda 11.6.2 compiler gcc-11", "cuda 13.0 glibc 2.41",
        "cuda 10.0 cudnn 7.5 cmake 3.12.2", "cuda 11.8 cudnn 8", "compiler gcc-16", ""}) {
    const Assessment assessment = assess_words(parts);
    EXPECT_EQ(assessment.verdict, Verdict::works) << parts;
    EXPECT_THAT(assessment.findings, testing::IsEmpty()) << parts;
  }
}

TEST(Compat, MinorVersionCompatibilityLeavesPtxOut) {
  const Assessment assessment = assess_words("cuda 12.8 driver 535.104.05");
  EXPECT_EQ(assessment.verdict, Verdict::works);
  EXPECT_THAT(problems_in(assessment.findings), ElementsAre("ptx-too-new-for-driver"));
}

TEST(Compat, WhatTheTablesLackIsUnknown) {
  for (const char* parts : {"cuda 14.0 compiler gcc-9", "cuda 12.7", "cuda 13.0 cudnn 10.0",
                            "cuda 12.6 driver 530 os jetson", "gpu sm_150"}) {
    EXPECT_EQ(assess_words(parts).verdict, Verdict::unknown) << parts;
  }
}

TEST(Compat, SaysWhichReleasesFitTheRest) {
  EXPECT_EQ(assess_words("gpu gtx1080 driver 580").ranges.at(0).range, "8.0 to 12.9");
  EXPECT_EQ(assess_words("gpu 3090 compiler gcc-11 driver 535").ranges.at(0).range, "11.6 to 12.9");
}

TEST(GpuNames, AreReadAsPeopleTypeThem) {
  for (const auto& [name, number] :
       std::vector<std::pair<const char*, int>>{{"2080ti", 75},
                                                {"RTX 2080 Ti", 75},
                                                {"7.5", 75},
                                                {"sm_75", 75},
                                                {"jetson nano", 53},
                                                {"Jetson Nano 2GB", 53},
                                                {"orin nano", 87},
                                                {"NVIDIA H100 80GB HBM3", 90},
                                                {"Tesla V100-SXM2-16GB", 70},
                                                {"NVIDIA GeForce RTX 4070 Ti SUPER", 89},
                                                {"750", 50},
                                                {"NVIDIA GeForce RTX 3060 Laptop GPU", 86},
                                                {"Tesla K40c", 35},
                                                {"a6000", 86},
                                                {"RTX 6000 Ada Generation", 89},
                                                {"Quadro RTX 6000", 75},
                                                {"GB200", 100},
                                                {"l40s", 89},
                                                {"GTX 1060 6GB", 61},
                                                {"A10G", 86},
                                                {"t4", 75},
                                                {"12.0", 120}}) {
    const auto gpu = find_gpu(name);
    ASSERT_TRUE(gpu) << gpu.error().message;
    EXPECT_EQ(gpu->arch.number, number) << name;
  }
  EXPECT_FALSE(find_gpu("Radeon RX 580"));
  EXPECT_FALSE(find_gpu(""));
}

TEST(Architectures, CodeRunsWithinItsFamilyAndPtxOnAllThatFollow) {
  const auto arch = [](const char* name) { return required(Arch::parse(name)); };
  EXPECT_TRUE(machine_code_runs_on(arch("80"), arch("89")));
  EXPECT_FALSE(machine_code_runs_on(arch("86"), arch("80")));
  EXPECT_FALSE(machine_code_runs_on(arch("89"), arch("90")));
  EXPECT_FALSE(machine_code_runs_on(arch("70"), arch("72")));
  EXPECT_TRUE(ptx_runs_on(arch("75"), arch("120")));
  EXPECT_FALSE(ptx_runs_on(arch("90a"), arch("100")));
  EXPECT_TRUE(ptx_runs_on(arch("100f"), arch("103")));
  EXPECT_FALSE(ptx_runs_on(arch("100f"), arch("120")));
}

TEST(Compat, WarnsIfOnlyAnUpdateOfTheReleaseWorks) {
  for (const char* parts : {"cuda 10.1 compiler msvc-19.29", "cuda 11.6 compiler gcc-11"}) {
    const Assessment assessment = assess_words(parts);
    EXPECT_EQ(assessment.verdict, Verdict::works) << parts;
    EXPECT_THAT(assessment.findings.at(0).summary, HasSubstr("only from Update 2 on")) << parts;
  }
  for (const char* parts : {"cuda 10.1.2 compiler msvc-19.29", "cuda 10.1.243 compiler msvc-19.29",
                            "cuda 10.1 compiler msvc-19.28", "cuda 10.2 compiler msvc-19.29"}) {
    EXPECT_THAT(assess_words(parts).findings, testing::IsEmpty()) << parts;
  }
}

}  // namespace
}  // namespace cuready::test
