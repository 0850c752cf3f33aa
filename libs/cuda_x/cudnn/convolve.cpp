// Brings each problem into one of the two forms that tiles.cu multiplies.
#include "cuda_x/cudnn/convolve.h"

#include <numeric>
#include <optional>

#include "cuda_x/cudnn/elements.h"
#include "cuda_x/cudnn/tiles.h"

namespace scalepy::cuda_x::cudnn {
namespace {

// The axes of images in this file. Filters have the same, with the result's channels in place of the images.
enum { group, image, depth, height, width, channel };

using Slides = std::array<Slide, 3>;

// Enough to fill a large GPU with tiles.
constexpr long ample_threads = 132 * 512, most_parts = 1024;

long rounded_up(long size, long unit) { return (size + unit - 1) / unit * unit; }

// How a product is to be done.
struct Method {
  Type type, sums;
  bool is_direct;
  long vector;

  Method(Type a, Type b, long inputs, long outputs)
      : type(a == b && is_narrow(a) ? a : arithmetic_for({a, b})),
        sums(arithmetic_for({a, b})),
        is_direct(inputs <= 4 && outputs <= 4) {
    // A float cannot hold every sum of bytes.
    if (bytes_of(a) == 1 && bytes_of(b) == 1) type = sums = CUDNN_DATA_DOUBLE;
    vector = is_direct ? 1 : vector_bytes / bytes_of(type);
  }
};

// Whether the channels lie side by side, and each pixel's begin a vector of that many elements.
bool is_in_vectors(const Tensor &tensor, long length) {
  for (int axis = group; axis < channel; ++axis) {
    if (tensor.sizes[axis] > 1 && tensor.strides[axis] % length != 0) return false;
  }
  return (tensor.strides[channel] == 1 || tensor.sizes[channel] == 1) &&
         reinterpret_cast<uintptr_t>(tensor.data) % (length * bytes_of(tensor.type)) == 0;
}

// A factor in the form that the kernels read: a view if it has that already, and else a copy.
class Factor : public Tensor {
 public:
  // One stride must walk the axes from `first` to `last`.
  Factor(cudaStream_t stream, const Tensor &source, const Method &method, int first = channel,
         int last = channel)
      : Tensor(source) {
    if (count() == 0) return;
    for (int axis = group; axis <= channel; ++axis) {
      if (sizes[axis] == 1) strides[axis] = axis == channel ? 1 : 0;
    }
    const std::optional<long> step = run_stride(first, last);
    const bool is_gathered_singly = method.is_direct && first == last;
    const bool fits =
        type == method.type && step && sizes[channel] % method.vector == 0 &&
        (is_gathered_singly || ((last != channel || step == 1) && is_in_vectors(*this, method.vector)));
    if (!fits) {
      sizes[channel] = rounded_up(sizes[channel], method.vector);
      Tensor::operator=(copy_.emplace(stream, packed(method.type, sizes)));
      if (sizes != source.sizes) check(cudaMemsetAsync(data, 0, bytes(), stream));
      copy(stream, slice(channel, 0, source.sizes[channel]), source);
    }
    as_index(without_axis(group).bytes() / bytes_of(type));
  }

 private:
  std::optional<Temporary> copy_;
};

// Of four axes of a tensor, from the first.
Numbering numbering(const Tensor &tensor, int first) {
  Numbering result = {1};
  for (int axis = 0; axis < 4; ++axis) {
    const long size = tensor.sizes[first + axis];
    result.count = as_index(result.count * size);
    result.strides[axis] = size > 1 ? as_index(tensor.strides[first + axis]) : 0;
    if (axis > 0) result.sizes[axis - 1] = Divider(size);
  }
  return result;
}

Product product_of(const Method &method, const Slides &slides, const Tensor &x, const Tensor &matrix,
                   const Sizes &outputs, const Sizes &window) {
  Tensor pixels = {x.type, outputs, x.strides}, taps = {x.type, window, x.strides};
  taps.sizes[channel] = x.sizes[channel];
  long before = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const long stride = x.sizes[depth + axis] == 1 ? 0 : x.strides[depth + axis];
    pixels.strides[depth + axis] = stride * slides[axis].stride;
    taps.strides[depth + axis] = stride * slides[axis].dilation;
    before += stride * slides[axis].padding;
  }
  as_index((pixels.without_axis(channel).without_axis(group).bytes() +
            taps.without_axis(image).without_axis(group).bytes()) /
           bytes_of(x.type));
  Product product = {.type = method.type,
                     .groups = as_index(x.sizes[group]),
                     .channels = as_index(outputs[channel]),
                     .images = x.data - before * long(bytes_of(x.type)),
                     .pixels = numbering(pixels, image),
                     .taps = numbering(taps, depth),
                     .matrix = matrix.data,
                     .parts = 1,
                     .images_group_stride = x.strides[group],
                     .matrix_group_stride = matrix.strides[group]};
  for (int axis = 0; axis < 3; ++axis) {
    product.extents[axis] = x.sizes[depth + axis];
    product.pixels.steps[axis] = slides[axis].stride;
    product.pixels.starts[axis] = -slides[axis].padding;
    product.taps.steps[axis] = slides[axis].dilation;
  }
  return product;
}

void run(cudaStream_t stream, const Method &method, const Product &product) {
  method.is_direct ? multiply_directly(stream, product) : multiply_tiles(stream, product);
}

// Dilations and paddings may be negative here, and there may be no taps.
void correlate(cudaStream_t stream, const Method &method, const Slides &slides, const Tensor &y,
               const Factor &x, const Tensor &w, Blend blend) {
  if (y.type != method.type && y.type != method.sums) {
    const Temporary sums(stream, y.dense(method.sums));
    correlate(stream, method, slides, sums, x, w, {});
    return copy(stream, y, sums, blend);
  }
  const Factor filters(stream, w, method, depth, channel);
  as_index(y.without_axis(group).bytes() / bytes_of(y.type));
  Product product = product_of(method, slides, x, filters, y.sizes, w.sizes);
  product.matrix_stride = filters.strides[image];
  product.result = y.data;
  product.is_result_narrow = is_narrow(y.type);
  product.stores_vectors = y.type == method.type && blend.beta == 0 && is_in_vectors(y, method.vector);
  product.result_rows = numbering(y, image);
  product.result_stride = y.sizes[channel] == 1 ? 1 : y.strides[channel];
  product.result_group_stride = y.strides[group];
  product.part_length = product.taps.count;
  product.blend = blend;
  run(stream, method, product);
}

void find_y(cudaStream_t stream, const Slides &slides, const Tensor &x, const Tensor &w, const Tensor &y,
            Blend blend) {
  const Method method(x.type, w.type, x.sizes[channel], y.sizes[channel]);
  correlate(stream, method, slides, y, Factor(stream, x, method), w, blend);
}

// The inputs whose coordinates leave the same remainders by the strides are reached by the same taps. For
// each such class, the gradient is a correlation of dy with those taps, at a stride of 1.
void find_x(cudaStream_t stream, const Slides &slides, const Tensor &dx, const Tensor &w, const Tensor &dy,
            Blend blend) {
  const Method method(dy.type, w.type, dy.sizes[channel], dx.sizes[channel]);
  const Factor source(stream, dy, method);
  const auto classes = [&](int axis) { return std::min<long>(slides[axis].stride, dx.sizes[depth + axis]); };
  for (long number = 0; number < classes(0) * classes(1) * classes(2); ++number) {
    Tensor inputs = dx, taps = w.permuted({group, channel, depth, height, width, image});
    Slides reversed;
    for (long axis = 0, rest = number; axis < 3; rest /= classes(axis++)) {
      const auto [padding, stride, dilation] = slides[axis];
      const long remainder = rest % classes(axis), size = w.sizes[depth + axis];
      const int common = std::gcd(stride, dilation), period = stride / common;
      long first = 0;
      while (first < size && (remainder + padding - first * dilation) % stride != 0) ++first;
      inputs = inputs.slice(depth + axis, remainder,
                            (dx.sizes[depth + axis] - remainder + stride - 1) / stride, stride);
      taps = taps.slice(depth + axis, first, (size - first + period - 1) / period, period);
      reversed[axis] = {int((first * dilation - remainder - padding) / stride), 1, -dilation / common};
    }
    correlate(stream, method, reversed, inputs, source, taps, blend);
  }
}

// Blocks run in waves, the last of which should be nearly full. Each also takes a while to store its sums.
long part_length_for(const Method &method, const Product &product) {
  constexpr long shortest = 256, cost_of_storing = 512;
  const Tile tile = tile_for(product);
  const long rows = product.taps.count, pixels = product.pixels.count;
  const long threads = product.groups * (method.is_direct ? (rows * product.channels + 3) / 4
                                                          : tile.count(rows, product.channels) *
                                                                threads_for(tile.rows, tile.columns));
  const auto parts_in = [&](long waves) { return std::max(waves * ample_threads / threads, 1L); };
  const long waves = std::ranges::min({1L, 2L, 3L}, {}, [&](long waves) {
    return rounded_up(parts_in(waves) * threads, ample_threads) *
           (pixels / parts_in(waves) + cost_of_storing);
  });
  const long parts = std::min(parts_in(waves), most_parts);
  return rounded_up(std::max((pixels + parts - 1) / parts, shortest), 32);
}

// The sum over the pixels is cut into parts, which are then added in a fixed order.
void find_w(cudaStream_t stream, const Slides &slides, const Tensor &x, const Tensor &dw, const Tensor &dy,
            Blend blend) {
  const Method method(x.type, dy.type, x.sizes[channel], dy.sizes[channel]);
  const Factor images(stream, x, method), gradients(stream, dy, method, image, width);
  Product product = product_of(method, slides, images, gradients, dy.sizes, dw.sizes);
  product.is_for_filter = true;
  product.part_length = part_length_for(method, product);
  product.parts = (long(product.pixels.count) + product.part_length - 1) / product.part_length;
  product.matrix_stride = *gradients.run_stride(image, width);

  Sizes sizes = dw.sizes;
  sizes[channel] = images.sizes[channel];
  sizes.insert(sizes.begin(), product.parts);
  const Temporary sums(stream, packed(method.sums, sizes));
  const Tensor part = sums.without_axis(0);
  as_index(part.strides[group]);
  product.result = sums.data;
  product.result_rows = numbering(part, depth);
  product.result_stride = part.strides[image];
  product.result_group_stride = part.strides[group];
  product.result_part_stride = sums.strides[0];
  run(stream, method, product);
  const Tensor wanted = sums.slice(1 + channel, 0, dw.sizes[channel]);
  product.parts == 1 ? copy(stream, dw.with_axis(0), wanted, blend)
                     : reduce(stream, {}, dw.with_axis(0), wanted, blend);
}

// A batch of matrices, as groups of images that are one line of pixels.
class Batch : public Tensor {
 public:
  Batch(cudaStream_t stream, const Tensor &matrices, Sizes sizes, bool is_input) {
    const int last_batch = matrices.rank() - 3;
    std::copy_n(matrices.sizes.end() - 2, 2, sizes.end() - 2);
    whole = matrices;
    if (sizes != matrices.sizes || !matrices.run_stride(0, last_batch)) {
      whole = copy_.emplace(stream, packed(matrices.type, sizes));
      if (is_input) spread(stream, whole, matrices);
    }
    const long rows = sizes[last_batch + 1], columns = sizes.back();
    Tensor::operator=(
        {whole.type,
         {whole.count() / rows / columns, rows, 1, 1, 1, columns},
         {*whole.run_stride(0, last_batch), whole.strides[last_batch + 1], 0, 0, 0, whole.strides.back()},
         whole.data});
  }

  Tensor whole;

 private:
  std::optional<Temporary> copy_;
};

}  // namespace

void Convolution::check() const {
  require(x.rank() == std::ssize(slides) + 2 && w.rank() == x.rank() && y.rank() == x.rank());
  require(x.sizes[0] == y.sizes[0] && w.sizes[0] == y.sizes[1] && x.sizes[1] % w.sizes[1] == 0 &&
          w.sizes[0] % groups() == 0);
  for (const Tensor *tensor : {&x, &w, &y}) {
    bytes_of(tensor->type);
    in_three_dimensions(*tensor);
  }
}

void convolve(cudaStream_t stream, const Convolution &convolution) {
  convolution.check();
  const auto of_images = [&](const Tensor &images) {
    return in_three_dimensions(images).split(1, convolution.groups()).permuted({1, 0, 3, 4, 5, 2});
  };
  const Tensor w =
      in_three_dimensions(convolution.w).split(0, convolution.groups()).permuted({0, 1, 3, 4, 5, 2});
  Tensor filters = w;
  for (int axis = depth; axis <= width && convolution.flips_filter; ++axis)
    filters = filters.slice(axis, w.sizes[axis] - 1, w.sizes[axis], -1);
  const auto find = convolution.wanted == Wanted::y   ? find_y
                    : convolution.wanted == Wanted::x ? find_x
                                                      : find_w;
  find(stream, in_three_dimensions(convolution.slides, {}), of_images(convolution.x), filters,
       of_images(convolution.y), convolution.blend);
}

void spread(cudaStream_t stream, Tensor result, Tensor source) {
  match_groups(source, result);
  copy(stream, result, source);
}

void multiply_matrices(cudaStream_t stream, const Tensor &c, const Tensor &a, const Tensor &b, Blend blend) {
  require(a.rank() == c.rank() && b.rank() == c.rank() && c.rank() >= 2);
  if (c.rank() == 2) return multiply_matrices(stream, c.with_axis(0), a.with_axis(0), b.with_axis(0), blend);
  const int rows = c.rank() - 2, columns = rows + 1;
  require(a.sizes[rows] == c.sizes[rows] && b.sizes[columns] == c.sizes[columns] &&
          a.sizes[columns] == b.sizes[rows]);
  const Batch left(stream, a, c.sizes, true), right(stream, b.transposed(), c.sizes, true),
      result(stream, c, c.sizes, false);
  const bool is_in_place = result.data == c.data;
  find_y(stream, {}, left, right, result, is_in_place ? blend : Blend());
  if (!is_in_place) copy(stream, c, result.whole, blend);
}

}  // namespace scalepy::cuda_x::cudnn
