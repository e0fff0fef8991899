// A program to compile, read from a file and recognised by its content.
#pragma once

#include "core/Result.h"
#include "core/protocol/Request.h"

namespace irscope {

enum class Format : std::uint8_t { LlvmText, LlvmBitcode, SpirvBinary, SpirvText, OpenClC };

struct Input {
    QString path; ///< as the user gave it
    Format format = Format::LlvmText;
    std::string bytes;
    std::vector<protocol::File> headers; ///< what OpenCL C includes, by the name in the directive

    QString fileName() const;
    bool isLlvm() const { return format == Format::LlvmText || format == Format::LlvmBitcode; }
    bool isSpirv() const { return format == Format::SpirvBinary || format == Format::SpirvText; }
    bool isText() const { return format != Format::LlvmBitcode && format != Format::SpirvBinary; }

    Place place(int line = 0, int column = 0) const;
};

Result<Input> loadInput(const QString& path);

} // namespace irscope
