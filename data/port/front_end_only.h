/* `cuready port` has nvcc read this before each file of a large tree. It stops the files that
 * CUREADY_UNCHECKED names after the front end, which shows their errors in a fraction of the time
 * and leaves no object behind. It adds nothing to any other file. Dependency lists may name it. */
#if defined(__CUDA_ARCH__) && defined(__BASE_FILE__) && defined(CUREADY_UNCHECKED) && \
    __cplusplus >= 201103L
namespace cuready_front_end {

/* Of the last component of path[0, end). */
constexpr unsigned name_hash(const char* path, unsigned end) {
  return end == 0 || path[end - 1] == '/'
             ? 0U
             : name_hash(path, end - 1) * 131U + static_cast<unsigned char>(path[end - 1]);
}

template <unsigned h>
struct File {
  static constexpr bool is_due = !(CUREADY_UNCHECKED);
};

typedef File<name_hash(__BASE_FILE__, sizeof(__BASE_FILE__) - 1)> This;
static_assert(This::is_due, "no fault: cuready port checks this file now and compiles it later");

}  // namespace cuready_front_end
#endif
