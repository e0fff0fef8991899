// One call of a stock tool, among those that do what a job does.
#pragma once

#include <QStringList>

namespace irscope {

struct ToolCall {
    QString tool; ///< without a version: clang, opt, llc, llvm-as, llvm-dis, sed, spirv-as, ocloc or igc_opt
    QStringList arguments; ///< without those that name its input and its output
    QString directory;     ///< if set, it runs there, since that is where its headers are found from

    QString path; ///< if set, this is the program, wherever it exists

    bool isOfLlvm() const {
        return tool == "clang" || tool == "opt" || tool == "llc" || tool.startsWith("llvm-");
    }

    /// All its arguments. sed and ocloc cannot be told where to write. `input` is not relative to
    /// `directory`.
    QStringList argumentsFor(const QString& input, const QString& output) const;

    /// Of a file that it writes.
    QString suffix() const {
        return tool == "spirv-as" ? ".spv" : tool == "sed" || tool == "llvm-dis" ? ".ll" : ".bc";
    }
};

/// Where OpenCL C finds its headers: where they were recorded from, or in the copy that `writeHeaders` makes.
enum class HeadersAt : std::uint8_t { Home, Copy };

} // namespace irscope
