/* OpenMP's functions for CUDA sources, with the layouts of GCC's runtime. GCC's own header is not for clang.
 */
#pragma once

typedef struct {
  int __state;
} omp_lock_t;

typedef struct {
  void *__state[2];
} omp_nest_lock_t;

extern "C" {
void omp_set_num_threads(int count) noexcept;
int omp_get_num_threads() noexcept;
int omp_get_max_threads() noexcept;
int omp_get_thread_num() noexcept;
int omp_get_num_procs() noexcept;
int omp_get_thread_limit() noexcept;
int omp_in_parallel() noexcept;
void omp_set_dynamic(int enabled) noexcept;
int omp_get_dynamic() noexcept;
void omp_set_nested(int enabled) noexcept;
int omp_get_nested() noexcept;
void omp_set_max_active_levels(int levels) noexcept;
int omp_get_max_active_levels() noexcept;
int omp_get_level() noexcept;
int omp_get_active_level() noexcept;
double omp_get_wtime() noexcept;
double omp_get_wtick() noexcept;

void omp_init_lock(omp_lock_t *lock) noexcept;
void omp_destroy_lock(omp_lock_t *lock) noexcept;
void omp_set_lock(omp_lock_t *lock) noexcept;
void omp_unset_lock(omp_lock_t *lock) noexcept;
int omp_test_lock(omp_lock_t *lock) noexcept;
void omp_init_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_destroy_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_set_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_unset_nest_lock(omp_nest_lock_t *lock) noexcept;
int omp_test_nest_lock(omp_nest_lock_t *lock) noexcept;
}
