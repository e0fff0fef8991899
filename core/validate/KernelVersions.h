// The versions that a kernel's IR goes through, taken from the trace. So a kernel of a large program is as
// quick to check as one of a small program, and an imported log serves as well as a recording. Only
// structures without names, which a trace does not hold, take a replay.
#pragma once

#include "core/protocol/Validation.h"
#include "core/replay/Fact.h"
#include "core/trace/Trace.h"

#include <QSet>

namespace irscope::validate {

/// The steps at which a kernel can be run.
struct StepRange {
    int first =
        0; ///< the input with its libraries linked; on Intel, the module once its built-ins are imported
    int last = 0; ///< the last before the kernel becomes machine code
    bool reachesMachineCode = false;
};

/// An error if the kernel never has IR.
Result<StepRange> runnableSteps(const Trace& trace, const QString& kernel);

/// Makes small modules of a kernel and of all that it uses. Each defines only the functions that have changed
/// since the one made before it, so together they are no larger than the kernel's part of the trace.
class KernelVersions {
public:
    KernelVersions(const Trace& trace, QString kernel, ReplayOptions options = {})
        : trace_(trace), kernel_(std::move(kernel)), options_(std::move(options)) {}

    /// Whether the step changes anything that the last version used.
    bool isChangedBy(int step) const;
    Result<protocol::KernelVersion> at(int step);

private:
    /// A piece of a module, made fit to stand without the rest.
    struct Piece {
        std::string text;
        std::vector<int> parts; ///< that it names
        std::vector<Reference> references;
        bool hasNumberedTypes = false;
    };

    Piece pieceOf(std::string_view text) const;
    /// Of a function with a body, the placeholder is its header with an empty one.
    Result<const Piece*> pieceOf(const Change& version, bool isPlaceholder);
    Result<std::vector<const Change*>> usedAt(int step, std::vector<int> roots, const QSet<int>* bodies);
    Result<std::string> definitionsOf(std::vector<Reference> references, int step) const;

    Result<std::string> typesAt(int step) const;

    const Trace& trace_;
    QString kernel_;
    ReplayOptions options_;
    std::map<std::pair<ContentId, bool>, Piece> pieces_;
    QHash<int, const Change*> sent_; ///< by part
};

/// The lines of a function's text on which the instructions start that the interpreter numbers.
Result<std::vector<int>> linesOfInstructions(const Trace& trace, const Change& version);

} // namespace irscope::validate
