// IGC makes a new string stream for each instruction of a listing. Before GCC 13, each stream looks its
// locale's facets up with six dynamic casts, which takes a fifth of the time of the listing. This stands in
// for that.
#include <dlfcn.h>
#include <ios>
#include <locale>

#define IRSCOPE_CACHE_LOCALE "_ZNSt9basic_iosIcSt11char_traitsIcEE15_M_cache_localeERKSt6locale"

namespace irscope::worker {

/// Reaches the members in which a stream keeps them.
// NOLINTNEXTLINE(misc-use-internal-linkage): other libraries must see its symbol
struct StreamFacets : std::ios {
    static void cache(std::ios& stream, const std::locale& locale) asm(IRSCOPE_CACHE_LOCALE);
};

void StreamFacets::cache(std::ios& stream, const std::locale& locale) {
    if (locale != std::locale::classic()) {
        static const auto original =
            reinterpret_cast<decltype(&cache)>(dlsym(RTLD_NEXT, IRSCOPE_CACHE_LOCALE));
        original(stream, locale);
        return;
    }
    static const auto& letters = std::use_facet<std::ctype<char>>(locale);
    static const auto& writer = std::use_facet<std::num_put<char>>(locale);
    static const auto& reader = std::use_facet<std::num_get<char>>(locale);
    stream.*& StreamFacets::_M_ctype = &letters;
    stream.*& StreamFacets::_M_num_put = &writer;
    stream.*& StreamFacets::_M_num_get = &reader;
}

} // namespace irscope::worker
