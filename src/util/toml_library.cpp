// The one copy of toml++'s parser and formatters.
//
// Its parser asserts things of the input that it goes on to report as errors, such as a key that
// starts with `=`. An assertion would abort, and under NDEBUG would become an assumption.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
