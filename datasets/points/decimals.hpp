// The usual decimals, read exactly and with no branch on their sign or length, which is where a
// general parser's time goes. These read up to 16 bytes past a field, and need SSSE3.
#pragma once

#include <tmmintrin.h>

#include <array>
#include <bit>
#include <string_view>

#include "datasets/base/portable.hpp"

namespace assay::point_text {

/// Powers of ten that are exact in `T`.
template <class T, size_t count>
inline constexpr auto tens = [] {
  std::array<T, count> powers{1};
  for (size_t i = 1; i < count; ++i) powers.at(i) = powers.at(i - 1) * 10;
  return powers;
}();

/// By a text's size and the place of its point (its size, for none): the shuffle that drops the
/// point and moves the digits to the end, behind zeros.
alignas(16) inline constexpr auto digit_shuffles = [] {
  std::array<std::array<std::array<u8, 16>, 17>, 17> shuffles{};
  for (size_t size = 0; size <= 16; ++size) {
    for (size_t point = 0; point <= size; ++point) {
      std::array<u8, 16>& shuffle = shuffles.at(size).at(point);
      shuffle.fill(0x80);
      for (size_t from = size, to = 16; from-- > 0;) {
        if (from != point) shuffle.at(--to) = static_cast<u8>(from);
      }
    }
  }
  return shuffles;
}();

struct Digits {
  u64 value;          ///< As if there were no point.
  size_t from_point;  ///< The point and the digits after it; 0 if there is none.
  bool sound;         ///< There is nothing but digits and one point at most.
};

/// Of `size` bytes, 16 at most. Pairs, fours and eights of digits are each added up in one step.
[[gnu::target("ssse3"), gnu::always_inline]] inline Digits read_digits(const char* at, size_t size,
                                                                       char decimal) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  const auto points =
      static_cast<u32>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(decimal))));
  const auto point = static_cast<size_t>(__builtin_ctz(points | (1U << size)));
  const __m128i digits = _mm_shuffle_epi8(_mm_sub_epi8(bytes, _mm_set1_epi8('0')),
                                          std::bit_cast<__m128i>(digit_shuffles[size][point]));
  const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16((1 << 8) + 10));
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32((1 << 16) + 100));
  const auto eights = static_cast<u64>(_mm_cvtsi128_si64(
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32((1 << 16) + 10'000))));
  return {((eights & 0xffffffff) * 100'000'000) + (eights >> 32), size - point,
          _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10))) == 0};
}

/// For each power of ten whose odd part fits 63 bits, `bits` / 2^`shift` is its reciprocal, cut
/// short.
inline constexpr auto reciprocals = [] {
  struct Reciprocal {
    u64 bits;
    u64 shift;
  };
  std::array<Reciprocal, 28> table{};
  for (u64 power = 0, fives = 1; power < table.size(); ++power, fives *= 5) {
    const u64 shift = 127 - static_cast<u64>(std::countl_zero(fives - 1));
    table.at(power) = {static_cast<u64>((u128{1} << shift) / fives), shift + power};
  }
  return table;
}();

/// The nearest double to `digits` / 10^`power`. The exact quotient lies from `top` to `top` + 2, in
/// their unit, so it rounds as they do; in the rare case that they round apart, this gives false.
inline bool divide_by_tens(u64 digits, size_t power, double& value) {
  const auto zeros = static_cast<u64>(std::countl_zero(digits | 1));
  const auto top = static_cast<i64>((u128{digits << zeros} * reciprocals[power].bits) >> 65);
  const auto unit = std::bit_cast<double>((1023 + 65 - zeros - reciprocals[power].shift) << 52);
  value = static_cast<double>(top) * unit;
  return static_cast<double>(top) == static_cast<double>(top + 2) || digits == 0;
}

/// Up to 19 digits, perhaps with an exponent such as e-05.
[[gnu::target("ssse3"), gnu::always_inline]] inline bool read_long_decimal(std::string_view text,
                                                                           char decimal,
                                                                           double& value) {
  size_t power =
      0;  // To divide by. It wraps for a positive exponent, until the decimals are added.
  if (text.size() > 4 && (text.end()[-4] | ' ') == 'e') {
    const char sign = text.end()[-3];
    const size_t high = static_cast<u8>(text.end()[-2] - '0');
    const size_t low = static_cast<u8>(text.end()[-1] - '0');
    if (((sign - '+') | 2) != 2 || high > 9 || low > 9) return false;
    power = ((10 * high) + low) * static_cast<size_t>(sign - ',');  // Which is between + and -.
    text.remove_suffix(4);
  }
  if (text.size() < 2 || text.size() > 32) return false;
  const auto tail_size = lesser<size_t>(text.size(), 16);
  const Digits head = read_digits(text.data(), text.size() - tail_size, decimal);
  const Digits tail = read_digits(text.end() - tail_size, tail_size, decimal);
  const size_t tail_digits = tail_size - (tail.from_point > 0 ? 1 : 0);
  const size_t from_point = head.from_point > 0 ? head.from_point + tail_size : tail.from_point;
  power += from_point - (from_point > 0 ? 1 : 0);
  if (!head.sound || !tail.sound || head.from_point * tail.from_point > 0 ||
      power >= reciprocals.size() || head.value >= tens<u64, 20>[19 - tail_digits]) {
    return false;
  }
  return divide_by_tens((head.value * tens<u64, 20>[tail_digits]) + tail.value, power, value);
}

/// Gives what `parse_number` would, which is then below 1e19 in magnitude, or else returns false.
[[gnu::target("ssse3"), gnu::always_inline]] inline bool read_decimal(std::string_view field,
                                                                      char decimal, double& value) {
  static constexpr std::array signs{1.0, -1.0};
  if (field.empty()) return false;
  const size_t minus = field[0] == '-' ? 1 : 0;
  field.remove_prefix(minus);
  if (field.size() <= 16) {
    const Digits digits = read_digits(field.data(), field.size(), decimal);
    const size_t point = digits.from_point > 0 ? 1 : 0;
    if (digits.sound && field.size() > point) {
      // Beside a point there are 15 digits at most, which are exact, so this rounds once.
      value = static_cast<double>(static_cast<i64>(digits.value)) /
              (signs[minus] * tens<double, 16>[digits.from_point - point]);
      return true;
    }
  }
  if (!read_long_decimal(field, decimal, value)) return false;
  value *= signs[minus];
  return true;
}

}  // namespace assay::point_text
