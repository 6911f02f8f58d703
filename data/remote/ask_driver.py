"""payload/driver_query.c for a machine with no C compiler. Its one argument is that file's text,
from which it takes the attributes to ask for. It keeps to Python 3.5."""

import ctypes
import re
import sys


def check(driver: ctypes.CDLL, result: int) -> None:
    if result != 0:
        text = ctypes.c_char_p()
        driver.cuGetErrorString(result, ctypes.byref(text))
        print("error", result, (text.value or b"").decode())
        sys.exit()


def print_library() -> None:
    with open("/proc/self/maps", "rb") as maps:
        found = re.search(rb" (/.*/libcuda\.so.*)", maps.read())
    if found:
        sys.stdout.buffer.write(b"library " + found.group(1) + b"\n")


def print_device(driver: ctypes.CDLL, ordinal: int) -> None:
    device = ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    memory = ctypes.c_size_t()
    check(driver, driver.cuDeviceGet(ctypes.byref(device), ordinal))
    check(driver, driver.cuDeviceGetName(name, len(name) - 1, device))
    check(driver, driver.cuDeviceTotalMem_v2(ctypes.byref(memory), device))
    print("device", name.value.decode())
    print("memory", memory.value)
    for number, attribute in re.findall(r'\{(\d+), "(\w+)"\}', sys.argv[1]):
        value = ctypes.c_int()
        if driver.cuDeviceGetAttribute(ctypes.byref(value), int(number), device) == 0:
            print("attribute", attribute, value.value)


def print_driver(driver: ctypes.CDLL) -> None:
    print_library()
    version = ctypes.c_int()
    if driver.cuDriverGetVersion(ctypes.byref(version)) == 0:
        print("cuda {}.{}".format(version.value // 1000, version.value % 1000 // 10))
    count = ctypes.c_int()
    check(driver, driver.cuInit(0))
    check(driver, driver.cuDeviceGetCount(ctypes.byref(count)))
    for ordinal in range(count.value):
        print_device(driver, ordinal)
    print("done")


try:
    print_driver(ctypes.CDLL("libcuda.so.1"))
except OSError as error:
    print("absent", error)
except AttributeError as error:
    print("unusable", error)
