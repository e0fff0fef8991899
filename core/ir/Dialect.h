// A dialect is one kind of text: LLVM IR, machine code, an assembly language or a source language.
//
// Its one reader serves the diff, the history, imports, reproducers and the editors' colours. The base class
// reads the common shape of compilers' dumps: `label:` at the margin, and indented `%result = opcode
// operands`.
#pragma once

#include "core/ir/Cursor.h"
#include "core/support/Edits.h"

#include <QString>

#include <functional>

namespace irscope {

/// What a byte of text is, for its colour.
enum class Style : char {
    Plain,
    Opcode,
    Keyword,
    Type,
    Value,
    Global,
    Label,
    Number,
    String,
    Metadata,
    Comment,
    Heading,
    OutOfReach, ///< too far to the right to be seen, and so not measured
};

/// What a printed module says of one function, global, type or node.
struct Definition {
    QString function; ///< its name, if this is a function with a body
    std::vector<std::string_view>
        lines; ///< without blank ones, outer spaces, and comments but for attributes
};

/// The registers whose pressure is counted. `Vector` is the one class of a GPU that has no others.
enum class RegisterClass : std::uint8_t { Vector, Scalar, Accumulation, Uncounted };

struct RegisterOperand {
    int line = 0;
    Span span;
    QString file; ///< "v" for AMD's vector registers; the whole name where registers cannot overlap
    /// The part of the file that it covers, in units that depend on the file.
    int begin = 0;
    int end = 1;
    bool reads = true;
    bool writes = false;
    bool isPredicated = false; ///< it may leave the old value where it writes
    RegisterClass registerClass = RegisterClass::Uncounted;
    int unitBytes = 4;
    bool isVirtual = false;     ///< its file is one value
    std::string_view fromBlock; ///< for an operand of a phi, the label of the block that it comes from

    bool overlaps(const RegisterOperand& other) const {
        return file == other.file && begin < other.end && other.begin < end;
    }
};

/// Any thread may call it. Each dialect exists once, so their addresses tell them apart.
class Dialect {
public:
    struct Traits {
        Spelling spelling{.hasSigils = true, .hasColonLabels = true};
        /// The start of a comment, for a dialect whose tokens have none.
        std::string_view comment;
        /// Two equal lines far apart are likely one that has moved. In sources and assembly, lines just
        /// repeat.
        bool movesShowInText = true;
        /// It is what an assembler reads, with branches, loops and perhaps spills.
        bool isAssembly = false;
        /// No pass renumbers its values, but a new instruction may take over the id of a deleted one.
        bool hasRegisters = false;
        /// An instruction keeps the id that it had in the dialect before this one.
        bool inheritsIds = true;
        /// Each print makes up the names of all values and blocks, as `%sum_3` and `^bb1`, and not only
        /// numbers.
        bool renamesAllValues = false;
        /// Regions that do not enclose each other use the same names.
        bool reusesNames = false;
        /// A number such as `%6` may be a type, and no value.
        bool numbersTypes = true;
        /// It is what a JIT makes of its user's program, so a text in it is not named after the input.
        bool isOfJit = false;
    };

    Dialect(QString id, QString title);
    Dialect(QString id, QString title, Traits traits);
    Dialect(const Dialect&) = delete;
    Dialect& operator=(const Dialect&) = delete;
    virtual ~Dialect() = default;

    /// A trace stores it, as "llvm" or "xe".
    const QString& id() const { return id_; }
    /// For people, as "LLVM IR" or "Xe ISA".
    const QString& title() const { return title_; }
    const Traits& traits() const { return traits_; }

    /// Where a text's own header says more than the trace does, such as the size of its registers.
    virtual const Dialect& variantFor(std::string_view /*text*/) const { return *this; }

    void tokenize(std::string_view line, Tokens& tokens) const {
        irscope::tokenize(line, traits_.spelling, tokens);
    }
    Tokens tokensOf(std::string_view line) const;

    /// A `Style` for each byte of the line.
    virtual std::string stylesOf(std::string_view line) const;

    /// Whether the line is the first of a function, after which names start afresh.
    virtual bool startsFunction(std::string_view line) const;
    /// The name of the block that the line starts, as its uses spell it after the `%`. Empty for other lines.
    virtual std::string_view labelIn(std::string_view line) const;
    /// Whether a line inside a function is the first of an instruction.
    virtual bool isInstruction(std::string_view line) const;
    /// Whether an instruction makes no code, and so is not counted.
    virtual bool isPseudo(std::string_view /*line*/) const { return false; }
    /// The labels that the line may jump to, and perhaps other names.
    virtual std::vector<std::string_view> targetsIn(std::string_view line) const;

    /// The value that an instruction defines, with its `%`. Empty if there is none.
    virtual std::string_view resultIn(std::string_view line) const;
    /// Of a direct call it is the callee, with its `@`. Empty if the line has none.
    virtual std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const;
    /// Drops the comment and the debug location from the tokens, and returns the latter.
    std::string_view takeLocation(std::string_view line, Tokens& tokens) const;
    /// Whether the word is a note that the compiler keeps for itself, and no part of the instruction.
    virtual bool isBookkeeping(std::string_view /*word*/) const { return false; }

    /// The size of the registers that pressure is counted in.
    virtual int registerBytes() const { return 4; }
    /// The registers, or the values of IR, that a line spells out. Implicit ones, such as AMD's `exec`, are
    /// left out.
    virtual std::vector<RegisterOperand> registersIn(std::string_view /*line*/) const { return {}; }
    /// Whether an instruction with these operands ends its thread, whatever its opcode is.
    virtual bool endsThread(std::string_view /*operands*/) const { return false; }

    /// The phrases that rarely matter, as edits that hide them. `repeats` tells of a register whether many
    /// lines of the function have it as an implicit operand.
    using Repeats = std::function<bool(std::string_view)>;
    virtual Edits minorPhrasesIn(std::string_view /*line*/, const Repeats& /*repeats*/) const { return {}; }

    /// Cuts a printed module into what it defines.
    virtual std::vector<Definition> definitionsIn(std::string_view /*module*/) const { return {}; }

protected:
    /// What the colours of a line depend on, from left to right.
    struct Styling : Cursor {
        int depth = 0; ///< in parentheses
        bool sawOpcode = false;

        Style opcodeOrKeyword() { return std::exchange(sawOpcode, true) ? Style::Keyword : Style::Opcode; }
    };

    /// The style of the token at the cursor, which is a `Word`.
    virtual Style styleOfWord(Styling& at) const;

    /// Without its comment and its outer spaces.
    std::string_view codeIn(std::string_view line) const;

private:
    QString id_;
    QString title_;
    Traits traits_;
};

/// A name as the trace knows it: `@"a\22b"` is `a"b`.
QString unescapedName(std::string_view name);

} // namespace irscope
