// One version of a function, in any dialect, read for what stays the same from step to step.
#pragma once

#include "core/diff/Document.h"
#include "core/trace/Trace.h"

#include <unordered_map>

namespace irscope::history {

using Id = std::uint32_t;

/// An instruction, with its names resolved.
struct Reading {
    std::string_view result; ///< "%sum"; empty if it has none
    std::string_view opcode; ///< of a call, the callee
    std::string_view location;
    Hash shape = 0;   ///< without any value, block or register
    Hash meaning = 0; ///< with each of those as the id of what defines it, so that no renaming changes it

    struct Operand {
        std::string_view name;
        Id id = 0; ///< 0 for an argument, or a physical register
    };
    std::vector<Operand> operands;
};

/// Lines are read when they are first asked for, so only one thread may use it at a time.
class Code {
public:
    using Ptr = std::shared_ptr<const Code>;

    static Result<Ptr> load(const Trace& trace, const Change& version);

    const QString& function() const { return function_; }
    int step() const { return step_; } ///< the one that made this version
    int part() const { return part_; }
    const Dialect& dialect() const { return *dialect_; }
    /// Whether it is in a later dialect than the one that its function started in.
    bool isLowered() const { return isLowered_; }

    int lineCount() const { return static_cast<int>(lines_.size()); }
    std::string_view textOf(int line) const { return lines_[line]; }
    Id idOf(int line) const { return layout_.lineIds[line]; }
    bool isInstruction(int line) const { return idOf(line) != 0 && lines_[line].starts_with(' '); }
    std::vector<int> instructions() const;

    /// `kNone` if this version does not have it.
    int lineOf(Id id) const;

    /// The id of the block around a line.
    Id blockOf(int line) const;

    const Reading& read(int line) const;

private:
    void indexNames() const;

    QString function_;
    int step_ = 0;
    int part_ = 0;
    bool isLowered_ = false;
    const Dialect* dialect_ = nullptr;
    std::string text_;
    std::vector<std::string_view> lines_;
    protocol::Layout layout_;
    mutable std::unordered_map<Id, int> lineById_;
    mutable std::unordered_map<std::string_view, Id> idByName_; ///< arguments count down from the highest id
    mutable std::unordered_map<int, Reading> readings_;
};

/// Whether two lines say the same, whatever their values are called.
bool saysTheSame(const Code& before, int oldLine, const Code& after, int line);

/// Whether an instruction that is in both versions went to another block, or past others in its own.
bool hasMoved(const Code& before, const Code& after, Id id);

} // namespace irscope::history
