/* Asks the CUDA driver about itself and its devices, and prints one "key value" line a fact.
 *
 * It needs no CUDA header and links to no CUDA library, so that any C compiler builds it:
 *     cc driver_query.c -ldl
 * Each line is flushed at once: if the driver hangs or crashes, what was learnt is not lost. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): glibc's switch for dladdr. */
#endif

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

/* Every function returns a CUresult, in which 0 is success. */
struct Driver {
  int (*get_version)(int* version);
  int (*init)(unsigned flags);
  int (*get_count)(int* count);
  int (*get_device)(int* device, int ordinal);
  int (*get_name)(char* name, int size, int device);
  int (*get_memory)(size_t* bytes, int device);
  int (*get_attribute)(int* value, int attribute, int device);
  int (*get_error_text)(int error, const char** text);
};

/* Values of CUdevice_attribute, which never change. */
static const struct {
  int number;
  const char* name;
} attributes[] = {
    {75, "capability_major"},
    {76, "capability_minor"},
    {1, "max_threads_per_block"},
    {2, "max_block_x"},
    {3, "max_block_y"},
    {4, "max_block_z"},
    {5, "max_grid_x"},
    {6, "max_grid_y"},
    {7, "max_grid_z"},
    {8, "shared_memory_per_block"},
    {9, "constant_memory"},
    {10, "warp_size"},
    {11, "max_pitch"},
    {12, "registers_per_block"},
    {13, "clock_khz"},
    {14, "texture_alignment"},
    {16, "multiprocessor_count"},
    {17, "kernel_time_limit"},
    {18, "integrated"},
    {19, "can_map_host_memory"},
    {20, "compute_mode"},
    {21, "max_texture_1d"},
    {22, "max_texture_2d_width"},
    {23, "max_texture_2d_height"},
    {24, "max_texture_3d_width"},
    {25, "max_texture_3d_height"},
    {26, "max_texture_3d_depth"},
    {31, "concurrent_kernels"},
    {32, "ecc_enabled"},
    {33, "pci_bus"},
    {34, "pci_device"},
    {36, "memory_clock_khz"},
    {37, "memory_bus_bits"},
    {38, "l2_cache_bytes"},
    {39, "max_threads_per_multiprocessor"},
    {40, "copy_engines"},
    {41, "unified_addressing"},
    {50, "pci_domain"},
    {81, "shared_memory_per_multiprocessor"},
    {82, "registers_per_multiprocessor"},
    {83, "managed_memory"},
    {90, "compute_preemption"},
    {95, "cooperative_launch"},
    {97, "shared_memory_per_block_opt_in"},
};

/* ISO C has no cast from void* to a function pointer, hence the copy. */
static int find_function(void* library, const char* name, void* function) {
#ifdef _WIN32
  const FARPROC address = GetProcAddress((HMODULE)library, name);
#else
  void* address = dlsym(library, name);
#endif
  memcpy(function, (const void*)&address, sizeof address);
  return address != NULL;
}

#ifdef _WIN32

/* Windows has the driver's release in no file's name. Drivers before 2019 keep NVML apart. */
static void print_release(void) {
  int (*init)(void) = NULL;
  int (*get_release)(char* text, unsigned size) = NULL;
  char release[96] = "";
  wchar_t apart[MAX_PATH] = L"";
  HMODULE library = LoadLibraryExW(L"nvml.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (library == NULL &&
      ExpandEnvironmentStringsW(L"%ProgramW6432%\\NVIDIA Corporation\\NVSMI\\nvml.dll", apart,
                                MAX_PATH) <= MAX_PATH &&
      apart[0] != L'%') {
    library = LoadLibraryW(apart);
  }
  if (library != NULL && find_function(library, "nvmlInit_v2", (void*)&init) &&
      find_function(library, "nvmlSystemGetDriverVersion", (void*)&get_release) && init() == 0 &&
      get_release(release, sizeof release - 1) == 0) {
    printf("driver %s\n", release);
  }
}

/* From System32 alone, as the CUDA runtime does it, and never from the current directory. */
static void* open_library(void) {
  char path[MAX_PATH] = "";
  HMODULE library = LoadLibraryExW(L"nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (library == NULL) {
    const DWORD error = GetLastError();
    if (error == ERROR_MOD_NOT_FOUND) {
      printf("absent nvcuda.dll was not found in System32\n");
    } else {
      printf("unusable nvcuda.dll does not load (Windows error %lu)\n", error);
    }
    return NULL;
  }
  if (GetModuleFileNameA(library, path, MAX_PATH) != 0) {
    printf("library %s\n", path);
  }
  print_release();
  return library;
}

#else

static void* open_library(void) {
  Dl_info where;
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == NULL) {
    printf("absent %s\n", dlerror());
  } else if (dladdr(dlsym(library, "cuInit"), &where) != 0) {
    printf("library %s\n", where.dli_fname);
  }
  return library;
}

#endif

static int bind_function(void* library, const char* name, void* function) {
  const int found = find_function(library, name, function);
  if (!found) {
    printf("unusable it has no function %s\n", name);
  }
  return found;
}

static int load_driver(struct Driver* driver) {
  void* library = open_library();
  return library != NULL &&
         bind_function(library, "cuDriverGetVersion", (void*)&driver->get_version) &&
         bind_function(library, "cuInit", (void*)&driver->init) &&
         bind_function(library, "cuDeviceGetCount", (void*)&driver->get_count) &&
         bind_function(library, "cuDeviceGet", (void*)&driver->get_device) &&
         bind_function(library, "cuDeviceGetName", (void*)&driver->get_name) &&
         bind_function(library, "cuDeviceTotalMem_v2", (void*)&driver->get_memory) &&
         bind_function(library, "cuDeviceGetAttribute", (void*)&driver->get_attribute) &&
         bind_function(library, "cuGetErrorString", (void*)&driver->get_error_text);
}

static int succeeded(const struct Driver* driver, int result) {
  const char* text = NULL;
  if (result != 0) {
    const int known = driver->get_error_text(result, &text) == 0 && text != NULL;
    printf("error %d %s\n", result, known ? text : "");
  }
  return result == 0;
}

static int print_device(const struct Driver* driver, int ordinal) {
  int device = 0;
  char name[256] = "";
  size_t bytes = 0;
  if (!succeeded(driver, driver->get_device(&device, ordinal)) ||
      !succeeded(driver, driver->get_name(name, (int)sizeof name - 1, device)) ||
      !succeeded(driver, driver->get_memory(&bytes, device))) {
    return 0;
  }
  printf("device %s\nmemory %llu\n", name, (unsigned long long)bytes);
  for (size_t i = 0; i < sizeof attributes / sizeof attributes[0]; ++i) {
    int value = 0;
    /* An old driver refuses an attribute that it does not know. */
    if (driver->get_attribute(&value, attributes[i].number, device) == 0) {
      printf("attribute %s %d\n", attributes[i].name, value);
    }
  }
  return 1;
}

int cuready_driver_query(void) {
  struct Driver driver;
  int version = 0;
  int count = 0;
  if (setvbuf(stdout, NULL, _IONBF, 0) != 0 || !load_driver(&driver)) {
    return 0;
  }
  if (driver.get_version(&version) == 0) {
    printf("cuda %d.%d\n", version / 1000, version % 1000 / 10);
  }
  if (!succeeded(&driver, driver.init(0)) || !succeeded(&driver, driver.get_count(&count))) {
    return 0;
  }
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (!print_device(&driver, ordinal)) {
      return 0;
    }
  }
  printf("done\n");
  return 0;
}

#ifndef CUREADY_DRIVER_QUERY_NO_MAIN
int main(void) {
  return cuready_driver_query();
}
#endif
