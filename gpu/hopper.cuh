// Hopper's asynchronous instructions: barriers, bulk copies and warpgroup matrix products.
#pragma once

#include "datasets/base/portable.hpp"

namespace assay::gpu {

/// Whether the code that the driver chose for this card has what follows.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
static __device__ bool has_hopper_code = true;
#else
static __device__ bool has_hopper_code = false;
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ inline u32 shared_address(const void* pointer) {
  auto address = static_cast<u32>(__cvta_generic_to_shared(pointer));
  // Shuffling it says that the warp agrees, and stops it from being worked out again at each use.
  return __shfl_sync(0xffffffff, address, 0);
}

/// Lets bulk copies and products see this thread's ordinary writes, after the next barrier.
__device__ inline void publish_shared_writes() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Slots of shared memory that one thread fills by bulk copies and several warps read. Each side
/// counts the turns, and turn t uses slot t mod `Slots`.
template <u32 Slots>
class Ring {
 public:
  /// `barriers` is the address of 2 x `Slots` u64s.
  __device__ Ring(u32 barriers, u32 slots, u32 slot_bytes)
      : barriers_(barriers), slots_(slots), slot_bytes_(slot_bytes) {}

  /// For one thread, before `publish_shared_writes`.
  __device__ void set_up(u32 readers) const {
    for (u32 slot = 0; slot < Slots; ++slot) {
      asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(full(slot)));
      asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(empty(slot)), "r"(readers));
    }
  }

  __device__ void fill(u32 turn, const void* source, u32 bytes, u32 offset = 0) const {
    await(empty(turn), ((turn / Slots) & 1) ^ 1);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(full(turn)),
                 "r"(bytes)
                 : "memory");
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(slot(turn) + offset),
        "l"(source), "r"(bytes), "r"(full(turn))
        : "memory");
  }

  __device__ void acquire(u32 turn) const { await(full(turn), (turn / Slots) & 1); }

  /// For one lane of each reading warp.
  __device__ void release(u32 turn) const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(empty(turn)) : "memory");
  }

  [[nodiscard]] __device__ u32 slot(u32 turn) const {
    return slots_ + ((turn % Slots) * slot_bytes_);
  }

 private:
  [[nodiscard]] __device__ u32 full(u32 turn) const { return barriers_ + ((turn % Slots) * 16); }
  [[nodiscard]] __device__ u32 empty(u32 turn) const { return full(turn) + 8; }

  __device__ static void await(u32 barrier, u32 parity) {
    asm volatile(
        "{ .reg .pred ready;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 ready, [%0], %1;\n"
        "@!ready bra again; }" ::"r"(barrier),
        "r"(parity)
        : "memory");
  }

  u32 barriers_;
  u32 slots_;
  u32 slot_bytes_;
};

/// Rows of 16 halves in shared memory, as 8 x 8 blocks of 128 bytes: left then right, top down.
__device__ inline u64 matrix_at(u32 address) {
  return (u64{256 / 16} << 32) | (((128 / 16) << 16) + (address / 16));
}

/// `matrix`, that many bytes further on.
__device__ inline u64 advanced(u64 matrix, u32 bytes) {
  return (matrix & ~u64{0xffffffff}) | (static_cast<u32>(matrix) + (bytes / 16));
}

#define ASSAY_EIGHT(d, i)                                                                       \
  "+f"((d)[i]), "+f"((d)[(i) + 1]), "+f"((d)[(i) + 2]), "+f"((d)[(i) + 3]), "+f"((d)[(i) + 4]), \
      "+f"((d)[(i) + 5]), "+f"((d)[(i) + 6]), "+f"((d)[(i) + 7])
#define ASSAY_THIRTY_TWO(d, i) \
  ASSAY_EIGHT(d, i), ASSAY_EIGHT(d, (i) + 8), ASSAY_EIGHT(d, (i) + 16), ASSAY_EIGHT(d, (i) + 24)
#define ASSAY_FIRST_32                                                                         \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24," \
  "%25,%26,%27,%28,%29,%30,%31"

/// Enqueues sums = `Keep` x sums + a x b', for 64 rows of `a` and 16, 64 or 128 of `b`.
template <int Keep>
__device__ void enqueue_product(float (&sums)[8], u64 a, u64 b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7},"
      "%8,%9,%10,1,1,0,0;"
      : ASSAY_EIGHT(sums, 0)
      : "l"(a), "l"(b), "n"(Keep));
}
template <int Keep>
__device__ void enqueue_product(float (&sums)[32], u64 a, u64 b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" ASSAY_FIRST_32
               "},%32,%33,%34,1,1,0,0;"
               : ASSAY_THIRTY_TWO(sums, 0)
               : "l"(a), "l"(b), "n"(Keep));
}
template <int Keep>
__device__ void enqueue_product(float (&sums)[64], u64 a, u64 b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" ASSAY_FIRST_32
               ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,"
               "%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63},%64,%65,%66,1,1,0,0;"
               : ASSAY_THIRTY_TWO(sums, 0), ASSAY_THIRTY_TWO(sums, 32)
               : "l"(a), "l"(b), "n"(Keep));
}

#undef ASSAY_EIGHT
#undef ASSAY_THIRTY_TWO
#undef ASSAY_FIRST_32

/// Comes before a run of products.
__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/// Comes after it.
__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for the products enqueued on `sums`.
template <size_t Size>
__device__ void await_products(float (&sums)[Size]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  // No read of a sum may move above the wait.
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

#endif

}  // namespace assay::gpu
