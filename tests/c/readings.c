// An exported header's conversion of floats, against its exact one. CENTRE and STEP place the values.

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "model.h"

int32_t convert(float value) { return learnlet_readingf(0, value); }

int main(void) {
    for (int step = -2000000; step <= 2000000; step += 7) {
        float value = (float)(CENTRE + step * STEP);
        assert(llabs((long long)convert(value) - learnlet_reading(0, value)) <= 1);
    }
    assert(convert(INFINITY) == INT32_MAX && convert(3e38f) == INT32_MAX);
    assert(convert(-INFINITY) == INT32_MIN && convert(NAN) == INT32_MIN);
    return 0;
}
