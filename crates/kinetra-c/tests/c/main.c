// The argument is the path of a file that the tests may write.
#include "support.h"

int main(int argument_count, char **arguments) {
  const KinetraNumber numbers[] = {KINETRA_NUMBER_F32, KINETRA_NUMBER_F64, KINETRA_NUMBER_FIXED};
  EXPECT(argument_count == 2 && kinetra_api_level() == KINETRA_API_LEVEL && strchr(kinetra_version(), '.'));
  for (size_t i = 0; i < COUNT(numbers); i++) {
    test_misuse(numbers[i]);
    test_rigid(numbers[i]);
    test_games(numbers[i]);
    test_robots(numbers[i]);
    test_saving(numbers[i], arguments[1]);
  }
  test_fixed_point();
  return EXIT_SUCCESS;
}
