// A program to compile, read from a file and recognised by its content.
#pragma once

#include "core/job/Headers.h"
#include "core/job/Provenance.h"

namespace irscope {

enum class Format : std::uint8_t {
    LlvmText,
    LlvmBitcode,
    SpirvBinary,
    SpirvText,
    OpenClC,
    Mir,
    Log,     ///< of LLVM's -print-after-all and the like
    Dumps,   ///< IGC's, in a folder or an archive; they are not among the bytes
    Source,  ///< for clang's driver: HIP, CUDA, or whatever a build command compiles
    Mlir,    ///< a module, or a log of -mlir-print-ir-after-all and the like
    Listing, ///< assembly
    Shader,  ///< GLSL or HLSL
};

/// What the front end made of a source: bitcode, or for shaders a whole pipeline. A trace keeps it, so that a
/// replay needs neither clang nor any header.
struct Translation {
    std::string bitcode;
    std::string messages; ///< its warnings, which only the recording needs
};

struct Input {
    QString path; ///< as the user gave it
    Format format = Format::LlvmText;
    std::string bytes;
    Headers headers;
    QStringList notes; ///< what was stripped from it, and what else its user should know

    std::optional<Translation> translation;
    Provenance provenance;

    QString fileName() const;
    bool isSource() const {
        return format == Format::OpenClC || format == Format::Source || format == Format::Shader;
    }
    bool isLlvm() const { return format == Format::LlvmText || format == Format::LlvmBitcode; }
    bool isSpirv() const { return format == Format::SpirvBinary || format == Format::SpirvText; }
    /// Whether it is what a compilation has left behind, and so nothing to compile.
    bool isImport() const {
        return format == Format::Dumps || format == Format::Log || format == Format::Mlir ||
               format == Format::Listing;
    }
    bool isText() const {
        return format != Format::LlvmBitcode && format != Format::SpirvBinary && format != Format::Dumps;
    }

    /// What people read of it: SPIR-V is disassembled, and bitcode gives nothing.
    std::string readableText() const;

    Place place(int line = 0, int column = 0) const;
};

struct LoadOptions {
    QString program;         ///< which one, of an input that holds several
    QString device;          ///< it picks one too, where `program` is empty
    bool isBuilt = false;    ///< a command compiles it, so it is taken as it is
    bool takesWhole = false; ///< a text with several modules is not cut up
};

/// "-" is standard input.
Result<Input> loadInput(const QString& path, const LoadOptions& options = {});

/// For bytes that come from elsewhere, such as the clipboard. `path` names them.
Result<Input> recognizeInput(const QString& path, std::string bytes, const LoadOptions& options = {});

/// Writes an input under its path, and its headers, into a folder.
Result<> writeInput(const Input& input, const QString& folder);

} // namespace irscope
