/* A libcuda with two GPUs of capability 8.6. STAND_IN_INIT is cuInit's result, or "crash". */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming): the driver's own names. */

int cuDriverGetVersion(int* version) {
  *version = 12040;
  return 0;
}

int cuInit(unsigned flags) {
  const char* result = getenv("STAND_IN_INIT");
  if (result != NULL && strcmp(result, "crash") == 0) {
    return raise(SIGKILL);
  }
  return result != NULL ? (int)strtol(result, NULL, 10) : (int)flags;
}

int cuDeviceGetCount(int* count) {
  *count = 2;
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
  return snprintf(name, (size_t)size, "Stand-in GPU %c", 'A' + device) < 0;
}

int cuDeviceTotalMem_v2(size_t* bytes, int device) {
  *bytes = (size_t)(8 + device) << 30U;
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  static const int values[][2] = {{75, 8}, {76, 6}, {16, 28}, {1, 1024}};
  for (size_t i = 0; i < sizeof values / sizeof values[0] && device < 2; ++i) {
    if (values[i][0] == attribute) {
      *value = values[i][1];
      return 0;
    }
  }
  return 1;
}

int cuGetErrorString(int error, const char** text) {
  *text = error == 0 ? "no error" : "a stand-in error";
  return 0;
}

/* NOLINTEND(readability-identifier-naming) */
