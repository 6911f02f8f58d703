#include <oddeven/transposition_serial.hpp>

int main() {
  int keys[] = {3, 1, 2};
  oddeven::transposition_sort_serial(keys, 3);
  return keys[0] == 1 && keys[1] == 2 && keys[2] == 3 ? 0 : 1;
}
