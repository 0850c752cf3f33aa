/* OpenMP's functions for CUDA sources, with the names, values and layouts of GCC's runtime. */
#pragma once

#include <stddef.h>

typedef __UINTPTR_TYPE__ omp_uintptr_t;

typedef struct {
  int __state;
} omp_lock_t;

typedef struct {
  void *__state[2];
} omp_nest_lock_t;

/* Clang fills it in a way of its own, so it can't be passed to or from g++'s objects. */
typedef struct __omp_dependences *omp_depend_t;

typedef enum omp_sched_t {
  omp_sched_static = 1,
  omp_sched_dynamic,
  omp_sched_guided,
  omp_sched_auto,
  omp_sched_monotonic = 1u << 31,
} omp_sched_t;

typedef enum omp_proc_bind_t {
  omp_proc_bind_false,
  omp_proc_bind_true,
  omp_proc_bind_primary,
  omp_proc_bind_close,
  omp_proc_bind_spread,
  omp_proc_bind_master = omp_proc_bind_primary,
} omp_proc_bind_t;

typedef enum omp_sync_hint_t {
  omp_sync_hint_none = 0,
  omp_sync_hint_uncontended = 1,
  omp_sync_hint_contended = 2,
  omp_sync_hint_nonspeculative = 4,
  omp_sync_hint_speculative = 8,
  omp_lock_hint_none = 0,
  omp_lock_hint_uncontended = 1,
  omp_lock_hint_contended = 2,
  omp_lock_hint_nonspeculative = 4,
  omp_lock_hint_speculative = 8,
} omp_sync_hint_t;
typedef omp_sync_hint_t omp_lock_hint_t;

typedef enum omp_pause_resource_t {
  omp_pause_soft = 1,
  omp_pause_hard,
} omp_pause_resource_t;

typedef enum omp_event_handle_t : omp_uintptr_t {} omp_event_handle_t;

typedef enum omp_memspace_handle_t : omp_uintptr_t {
  omp_default_mem_space,
  omp_large_cap_mem_space,
  omp_const_mem_space,
  omp_high_bw_mem_space,
  omp_low_lat_mem_space,
} omp_memspace_handle_t;

typedef enum omp_allocator_handle_t : omp_uintptr_t {
  omp_null_allocator,
  omp_default_mem_alloc,
  omp_large_cap_mem_alloc,
  omp_const_mem_alloc,
  omp_high_bw_mem_alloc,
  omp_low_lat_mem_alloc,
  omp_cgroup_mem_alloc,
  omp_pteam_mem_alloc,
  omp_thread_mem_alloc,
} omp_allocator_handle_t;

typedef enum omp_alloctrait_key_t {
  omp_atk_sync_hint = 1,
  omp_atk_alignment,
  omp_atk_access,
  omp_atk_pool_size,
  omp_atk_fallback,
  omp_atk_fb_data,
  omp_atk_pinned,
  omp_atk_partition,
} omp_alloctrait_key_t;

typedef enum omp_alloctrait_value_t : omp_uintptr_t {
  omp_atv_false,
  omp_atv_true,
  omp_atv_contended = 3,
  omp_atv_uncontended,
  omp_atv_serialized,
  omp_atv_private,
  omp_atv_all,
  omp_atv_thread,
  omp_atv_pteam,
  omp_atv_cgroup,
  omp_atv_default_mem_fb,
  omp_atv_null_fb,
  omp_atv_abort_fb,
  omp_atv_allocator_fb,
  omp_atv_environment,
  omp_atv_nearest,
  omp_atv_blocked,
  omp_atv_interleaved,
  omp_atv_sequential = omp_atv_serialized,
  omp_atv_default = ~omp_uintptr_t(),
} omp_alloctrait_value_t;

typedef struct omp_alloctrait_t {
  omp_alloctrait_key_t key;
  omp_uintptr_t value;
} omp_alloctrait_t;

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
int omp_get_supported_active_levels() noexcept;
int omp_get_level() noexcept;
int omp_get_active_level() noexcept;
int omp_get_ancestor_thread_num(int level) noexcept;
int omp_get_team_size(int level) noexcept;
void omp_set_schedule(omp_sched_t kind, int chunk) noexcept;
void omp_get_schedule(omp_sched_t *kind, int *chunk) noexcept;
int omp_get_cancellation() noexcept;
double omp_get_wtime() noexcept;
double omp_get_wtick() noexcept;
void omp_display_env(int verbose) noexcept;
int omp_pause_resource(omp_pause_resource_t kind, int device) noexcept;
int omp_pause_resource_all(omp_pause_resource_t kind) noexcept;

int omp_in_final() noexcept;
int omp_get_max_task_priority() noexcept;
void omp_fulfill_event(omp_event_handle_t event) noexcept;

void omp_set_num_teams(int count) noexcept;
int omp_get_num_teams() noexcept;
int omp_get_max_teams() noexcept;
int omp_get_team_num() noexcept;
void omp_set_teams_thread_limit(int count) noexcept;
int omp_get_teams_thread_limit() noexcept;

omp_proc_bind_t omp_get_proc_bind() noexcept;
int omp_get_num_places() noexcept;
int omp_get_place_num() noexcept;
int omp_get_place_num_procs(int place) noexcept;
void omp_get_place_proc_ids(int place, int *processors) noexcept;
int omp_get_partition_num_places() noexcept;
void omp_get_partition_place_nums(int *places) noexcept;
void omp_set_affinity_format(const char *format) noexcept;
size_t omp_get_affinity_format(char *buffer, size_t size) noexcept;
void omp_display_affinity(const char *format) noexcept;
size_t omp_capture_affinity(char *buffer, size_t size, const char *format) noexcept;

void omp_init_lock(omp_lock_t *lock) noexcept;
void omp_init_lock_with_hint(omp_lock_t *lock, omp_sync_hint_t hint) noexcept;
void omp_destroy_lock(omp_lock_t *lock) noexcept;
void omp_set_lock(omp_lock_t *lock) noexcept;
void omp_unset_lock(omp_lock_t *lock) noexcept;
int omp_test_lock(omp_lock_t *lock) noexcept;

void omp_init_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_init_nest_lock_with_hint(omp_nest_lock_t *lock, omp_sync_hint_t hint) noexcept;
void omp_destroy_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_set_nest_lock(omp_nest_lock_t *lock) noexcept;
void omp_unset_nest_lock(omp_nest_lock_t *lock) noexcept;
int omp_test_nest_lock(omp_nest_lock_t *lock) noexcept;

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count,
                                          const omp_alloctrait_t *traits) noexcept;
void omp_destroy_allocator(omp_allocator_handle_t allocator) noexcept;
void omp_set_default_allocator(omp_allocator_handle_t allocator) noexcept;
omp_allocator_handle_t omp_get_default_allocator() noexcept;
void *omp_alloc(size_t size, omp_allocator_handle_t allocator = omp_null_allocator) noexcept;
void *omp_aligned_alloc(size_t alignment, size_t size,
                        omp_allocator_handle_t allocator = omp_null_allocator) noexcept;
void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t allocator = omp_null_allocator) noexcept;
void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         omp_allocator_handle_t allocator = omp_null_allocator) noexcept;
void *omp_realloc(void *memory, size_t size, omp_allocator_handle_t allocator = omp_null_allocator,
                  omp_allocator_handle_t old = omp_null_allocator) noexcept;
void omp_free(void *memory, omp_allocator_handle_t allocator = omp_null_allocator) noexcept;

void omp_set_default_device(int device) noexcept;
int omp_get_default_device() noexcept;
int omp_get_num_devices() noexcept;
int omp_get_device_num() noexcept;
int omp_is_initial_device() noexcept;
int omp_get_initial_device() noexcept;
void *omp_target_alloc(size_t size, int device) noexcept;
void omp_target_free(void *memory, int device) noexcept;
int omp_target_is_present(const void *host, int device) noexcept;
int omp_target_associate_ptr(const void *host, const void *memory, size_t size, size_t offset,
                             int device) noexcept;
int omp_target_disassociate_ptr(const void *host, int device) noexcept;
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset,
                      int to_device, int from_device) noexcept;
int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int depth, const size_t *volume,
                           const size_t *to_offsets, const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device) noexcept;
}
