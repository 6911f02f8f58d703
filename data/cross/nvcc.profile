TOP = $(_HERE_)/..

CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_)/tools:

INCLUDES += "-I$(TOP)/targets/aarch64-linux/include" $(_SPACE_)
SYSTEM_INCLUDES += "-isystem" "$(TOP)/targets/aarch64-linux/include/cccl" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/targets/aarch64-linux/lib/stubs" "-L$(TOP)/targets/aarch64-linux/lib"
