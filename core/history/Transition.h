// What a step made a function's new instructions from.
//
// Compilers do not say. So apart from an instruction that only went to another function, which keeps its id,
// every link here is inferred: from who uses a value, from names and debug locations, from form and position.
#pragma once

#include "core/history/Code.h"

namespace irscope::history {

/// A line of a version.
struct Line {
    Code::Ptr code;
    int number = 0;

    Id id() const { return code->idOf(number); }
    const Reading& read() const { return code->read(number); }
    bool operator==(const Line& other) const {
        return number == other.number && code->step() == other.code->step() &&
               code->function() == other.code->function();
    }
};

struct Source {
    enum class Kind : std::uint8_t { Transferred, Replaced, Inlined, Copied };

    Kind kind;
    Line line;
};

class Transition {
public:
    /// Of the step that made this version.
    static Result<Transition> into(const Trace& trace, Code::Ptr after);

    /// Nothing for an instruction that is simply new.
    std::optional<Source> sourceOf(int line) const;

    /// The new line that has this source and resembles it most; `kNone` if there is none.
    int successorOf(const Line& old) const;

    /// The call that an inlined line stands in for.
    std::optional<Line> callBehind(int line, const QString& callee) const;

    /// What the users of a removed instruction use now; empty if they are gone too.
    std::string_view substituteFor(Id removed) const;

private:
    /// Instructions that came or went between the same two that stayed.
    struct Gap {
        std::vector<int> removed;
        std::vector<int> added;
    };

    /// Of a line, among those on its side of its gap that have the same family of opcodes.
    struct Rank {
        int place = 0;
        int count = 0;
    };

    struct Donor {
        Source::Kind kind;
        Code::Ptr code;
    };

    Result<> findDonors(const Trace& trace);
    void compareVersions();
    void rank(const Code& code, const std::vector<int>& lines);
    bool isNew(int line) const { return !before_ || before_->lineOf(after_->idOf(line)) == kNone; }
    Id finalUserOf(int line) const;
    int scoreAsReplacement(int line, int old, Id finalUser) const;
    int scoreAsCopy(int line, const Line& old) const;

    Code::Ptr before_; ///< null for a new function
    Code::Ptr after_;
    std::vector<Donor> donors_;
    std::vector<Gap> gaps_;
    std::unordered_map<Id, std::size_t> gapOf_;
    std::unordered_map<Id, Rank> ranks_;
    std::unordered_map<Id, Reading::Operand> substitutes_; ///< by the id of what was removed
};

} // namespace irscope::history
