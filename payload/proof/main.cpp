// proof DEVICE SEED: puts one GPU through four stages, and checks each result on the host.
//
// It prints `passed` or `failed` after each stage, as common/record.hpp
// describes. It stops at the first failure, with status 1.

#include <algorithm>
#include <exception>
#include <random>
#include <string>

#include "common/failure.hpp"
#include "common/record.hpp"
#include "proof/gpu.hpp"

namespace proof {
namespace {

using payload::Failure;
using payload::Record;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

Keys random_keys(std::size_t count, std::mt19937& random) {
  Keys keys(count);
  std::generate(keys.begin(), keys.end(), [&] { return static_cast<std::int32_t>(random()); });
  return keys;
}

void expect_keys(const Keys& actual, const Keys& expected) {
  if (actual.size() != expected.size()) {
    throw Failure(std::to_string(actual.size()) + " keys came back instead of " +
                  std::to_string(expected.size()));
  }
  const auto difference = std::mismatch(actual.begin(), actual.end(), expected.begin());
  if (difference.first != actual.end()) {
    throw Failure("key " + std::to_string(difference.first - actual.begin()) + " is " +
                  std::to_string(*difference.first) + " and should be " +
                  std::to_string(*difference.second));
  }
}

/// Too little is left for real work well before an allocation of the proof's would fail.
void expect_room(const Gpu& gpu) {
  if (gpu.free_bytes < std::max(64 * mebibyte, gpu.total_bytes / 100)) {
    constexpr int out_of_memory = 2;
    throw Failure("only " + std::to_string(gpu.free_bytes / mebibyte) + " of " +
                      std::to_string(gpu.total_bytes / mebibyte) + " MiB are free",
                  out_of_memory);
  }
}

void check_hello(std::uint32_t challenge, Record& result) {
  const Greeting greeting = say_hello(challenge);
  if (greeting.response != challenge * (hello_threads * (hello_threads + 1) / 2)) {
    throw Failure("the kernel did not compute the right answer");
  }
  result.add("text", greeting.text).add("response", greeting.response);
}

void check_bandwidth(const Gpu& gpu, std::mt19937& random, Record& result) {
  // Above any GPU's cache. On a Jetson, five copies of it share the one memory.
  const std::size_t bytes = std::min(64 * mebibyte, gpu.free_bytes / 8);
  const Keys keys = random_keys(bytes / sizeof(std::int32_t), random);
  const RoundTrip trip = copy_round_trip(keys);
  expect_keys(trip.returned, keys);
  result.add("bytes", keys.size() * sizeof(std::int32_t))
      .add("to_device_ns", trip.to_device_ns)
      .add("on_device_ns", trip.on_device_ns)
      .add("to_host_ns", trip.to_host_ns);
}

/// `input` becomes the reference: each row of it is sorted here, by the standard library.
void check_sorted(Keys input, std::size_t length, const Sorted& sorted, Record& result) {
  for (auto row = input.begin(); row != input.end(); row += length) {
    std::stable_sort(row, row + length);
  }
  expect_keys(sorted.keys, input);
  result.add("keys", input.size()).add("length", length).add("ns", sorted.nanoseconds);
}

template <class Body>
bool run_stage(const char* name, Body body) {
  try {
    Record result("passed");
    body(result.add("stage", name));
    result.print();
    return true;
  } catch (const std::exception& error) {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    Record("failed")
        .add("stage", name)
        .add("reason", error.what())
        .add("cuda_error", failure != nullptr ? failure->cuda_error : 0)
        .print();
    return false;
  }
}

bool prove(int device, std::uint32_t seed) {
  std::mt19937 random(seed);
  Gpu gpu{};
  const auto hello = [&](Record& result) {
    gpu = open_gpu(device);
    expect_room(gpu);
    check_hello(seed, result);
  };
  const auto bandwidth = [&](Record& result) { check_bandwidth(gpu, random, result); };
  const auto sort = [&](Record& result) {
    const Keys keys = random_keys(1000000, random);
    check_sorted(keys, keys.size(), sort_array(keys), result);
  };
  const auto rows = [&](Record& result) {
    constexpr std::size_t length = 128;
    const Keys keys = random_keys(8192 * length, random);
    check_sorted(keys, length, sort_rows(keys, length), result);
  };
  return run_stage("hello", hello) && run_stage("bandwidth", bandwidth) &&
         run_stage("sort", sort) && run_stage("rows", rows);
}

}  // namespace
}  // namespace proof

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: proof DEVICE SEED\n", stderr);
    return 2;
  }
  return proof::prove(std::stoi(argv[1]), static_cast<std::uint32_t>(std::stoul(argv[2]))) ? 0 : 1;
}
