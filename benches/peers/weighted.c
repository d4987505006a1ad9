/* Times FLINT and M4RI on random square matrices.
 * Prints one line a case: operation, prime, size, nanoseconds for the fastest batch. */

#include <flint/nmod_mat.h>
#include <m4ri/m4ri.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCHES = 15, BATCH_NANOSECONDS = 2000000 };

static nmod_mat_t a, b, product;
static mzd_t *bits_a, *bits_b, *bits_product;

static void flint_product(void) { nmod_mat_mul(product, a, b); }
static void flint_rank(void) { nmod_mat_rank(a); }
static void m4ri_product(void) { mzd_mul(bits_product, bits_a, bits_b, 0); }
static void m4ri_product_russians(void) { mzd_mul_m4rm(bits_product, bits_a, bits_b, 0); }
static void m4ri_rank(void) { mzd_echelonize_m4ri(mzd_copy(bits_product, bits_a), 0, 0); }
static void m4ri_rank_pluq(void) { mzd_echelonize_pluq(mzd_copy(bits_product, bits_a), 0); }

static double batch(void (*work)(void), long calls) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long call = 0; call < calls; call++) work();
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
}

static double fastest(void (*work)(void)) {
    long calls = 1;
    while (batch(work, calls) < BATCH_NANOSECONDS / 2) calls *= 2;
    double best = INFINITY;
    for (int i = 0; i < BATCHES; i++) best = fmin(best, batch(work, calls) / calls);
    return best;
}

int main(void) {
    const unsigned long primes[] = {3, 251, 65521, 2147483647};
    for (int size = 16; size <= 512; size *= 2) {
        bits_a = mzd_init(size, size), bits_b = mzd_init(size, size);
        bits_product = mzd_init(size, size);
        mzd_randomize(bits_a), mzd_randomize(bits_b);
        /* M4RI has two routines for each job; the faster one counts. */
        printf("product 2 %d %.0f\n", size, fmin(fastest(m4ri_product), fastest(m4ri_product_russians)));
        printf("rank 2 %d %.0f\n", size, fmin(fastest(m4ri_rank), fastest(m4ri_rank_pluq)));
        mzd_free(bits_a), mzd_free(bits_b), mzd_free(bits_product);

        for (size_t i = 0; i < sizeof primes / sizeof *primes; i++) {
            unsigned long prime = primes[i];
            nmod_mat_init(a, size, size, prime), nmod_mat_init(b, size, size, prime);
            nmod_mat_init(product, size, size, prime);
            for (int row = 0; row < size; row++)
                for (int column = 0; column < size; column++) {
                    nmod_mat_entry(a, row, column) = random() % prime;
                    nmod_mat_entry(b, row, column) = random() % prime;
                }
            printf("product %lu %d %.0f\n", prime, size, fastest(flint_product));
            printf("rank %lu %d %.0f\n", prime, size, fastest(flint_rank));
            nmod_mat_clear(a), nmod_mat_clear(b), nmod_mat_clear(product);
        }
    }
}
