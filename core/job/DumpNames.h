// What the name of one of IGC's dump files says.
#pragma once

#include <QString>

#include <optional>

namespace irscope {

struct DumpName {
    QString file;
    QString program; ///< its hash
    bool ofVectorCompiler = false;
    int retry = 0;
    QString subject; ///< "optimized", "simd32_entry_0001", "0044_Unify_after_Pass"; empty for the input
    QString suffix;  ///< "ll", "visa.ll", "asm", ...

    /// Nothing for any other file.
    static std::optional<DumpName> parse(const QString& file);
};

} // namespace irscope
