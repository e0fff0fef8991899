// What tests of all layers share: scratch files, real recordings, and other programs.
#pragma once

#include "core/engines/mesa/Driver.h"
#include "core/replay/Recording.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"
#include "core/trace/Trace.h"

#include <QStandardPaths>
#include <QTemporaryDir>

#include <gmock/gmock.h>

// GoogleTest looks for this name.
inline void PrintTo(const QString& text, std::ostream* out) {
    *out << '"' << text.toStdString() << '"';
}

namespace irscope::test {

/// In a list of LLVM's versions, it stands for Intel's engine.
constexpr int kIntel = 0;

/// Empty if all these engines are installed. In CI, where each is a package, a missing one fails the test.
std::string missingEngines(std::initializer_list<int> engines);

/// Throws the error, which fails the test.
template <typename T>
T must(Result<T> result) {
    if (!result)
        throw std::runtime_error(toString(result.error()).toStdString());
    return detail::valueOf(std::move(result));
}

/// The error, as the user would read it.
template <typename T>
std::string errorOf(const Result<T>& result) {
    return result ? "no error" : toString(result.error()).toStdString();
}

/// The path of an engine's stand-in for igc_opt.
QString optProgram(int llvm);
QString irscopeProgram();
QString example(const QString& name);
QString testInput(const QString& name);
std::string readFile(const QString& path);

struct Finished {
    int status = -1;
    std::string out;
    std::string err;
};

/// A test with a folder of its own.
class WithFiles : public testing::Test {
protected:
    QString path(const QString& name) const { return folder_.filePath(name); }
    QString write(const QString& name, std::string_view bytes) const;

    Result<Trace> tryRecord(const QString& input, const JobOptions& options = {},
                            const RecordingOptions& how = {});
    Trace record(const QString& input, const JobOptions& options = {}, const RecordingOptions& how = {}) {
        return must(tryRecord(input, options, how));
    }

    /// Unpacks an archive into a new folder, and returns that.
    QString unpack(const QString& archive, const QString& folder) const;

    /// In the test's folder.
    Finished execute(const QString& program, const QStringList& arguments) const;
    Finished shell(const QString& command) const { return execute("sh", {"-c", command}); }
    /// A shell's command line, in which `irscope` is the program.
    Finished run(const QString& command) const;

private:
    QTemporaryDir folder_;
    int traces_ = 0;
};

/// The last step of a pass, by the name that a user would give.
int stepOf(const Trace& trace, const QString& pass, const QString& function = {});

/// The first line of a text that has `part`, from 0. Throws if there is none.
int lineWith(std::string_view text, std::string_view part);

/// The processes that `parent` has started and that are still there.
std::vector<qint64> childrenOf(qint64 parent);

} // namespace irscope::test

/// For one that a Debian package has. In CI the test goes on, and fails without it.
#define REQUIRE_PROGRAM(name)                                                                                \
    if (QStandardPaths::findExecutable(name).isEmpty() && !qEnvironmentVariableIsSet("CI"))                  \
    GTEST_SKIP() << (name) << " is not installed"

#define REQUIRE_MESA()                                                                                       \
    REQUIRE_PROGRAM("glslangValidator");                                                                     \
    if (!::irscope::mesa::Driver::installed("radv").exists() && !qEnvironmentVariableIsSet("CI"))            \
    GTEST_SKIP() << "mesa-vulkan-drivers is not installed"

/// NVIDIA's tools are no Debian packages, so CI may lack them too.
#define REQUIRE_CUDA_TOOL(name)                                                                              \
    if (const ::irscope::Result<QString> tool = ::irscope::findCudaTool(name); !tool)                        \
    GTEST_SKIP() << ::irscope::test::errorOf(tool)

#define REQUIRE_ENGINES(...)                                                                                 \
    if (const std::string missing = ::irscope::test::missingEngines({__VA_ARGS__}); !missing.empty())        \
    GTEST_SKIP() << missing
