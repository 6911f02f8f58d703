// What the generated kernels share. They are ported together with this file.

#define DEVICE __device__
#define EACH(index, count) for (int index = 0; index < (count); ++index)
#define RAISE_IF(test) flag |= (test)
#define BREAK_IF(test) \
  if (test)            \
  break
#define CONTINUE_IF(test) \
  if (test)               \
  continue
#define RETURN_IF(test) \
  if (test)             \
  return
#define EXIT_IF(test) \
  if (test) {         \
    out[thread] = h;  \
    return;           \
  }

DEVICE void raise_if(int& flag, bool test) {
  flag |= test;
}

struct Raiser {
  int& flag;
  DEVICE void raise_if(bool test) { flag |= test; }
};

struct Case {
  void (*kernel)(unsigned*, int);
  unsigned width;
  unsigned height;
  unsigned checksum;
};
