// The one copy of toml++'s parser and formatters.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
