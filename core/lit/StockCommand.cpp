#include "core/lit/StockCommand.h"

#include <QRegularExpression>

namespace irscope::lit {

StockCommand::StockCommand(const Command& command) : call{command.program}, isLlc_(command.program == "llc") {
    static const QRegularExpression levelOption(R"(\AO[0-3sz]\z)");
    static const QRegularExpression file(R"(/|\.(ll|bc|mir|tmp)|\A-\z)");
    static const QRegularExpression ofOutput("\\A(o|filetype|pass-remarks-(output|filter|format))\\z");
    static const QRegularExpression ofNoAccount("\\A(S|f|x|disable-(output|verify)|enable-new-pm|asm-verbose|"
                                                "aa-pipeline|show-mc-encoding|compile-twice)\\z");
    for (qsizetype index = 0; index < command.arguments.size(); ++index) {
        const QString& word = command.arguments[index];
        const QString name = word.section(u'=', 0, 0).mid(word.startsWith("--") ? 2 : 1);
        if (!word.startsWith(u'-') || name.isEmpty()) {
            input = word == "-" ? QString() : word;
            continue;
        }
        // A word after an option is its value, unless it is the input.
        const QString next = command.arguments.value(index + 1, "-");
        const bool takesNext = !word.contains(u'=') && (name.contains(ofOutput) || name == "mattr" ||
                                                        (!next.startsWith(u'-') && !next.contains(file)));
        const QString value = takesNext ? next : word.section(u'=', 1);
        const QString option = u'-' + name + (takesNext || word.contains(u'=') ? u'=' + value : QString());
        index += takesNext ? 1 : 0;
        if (name.contains(ofOutput))
            continue;
        call << option;
        usesNewManager |= isLlc_ && (name == "passes" || name == "p" ||
                                     (name == "enable-new-pm" && value != "0" && value != "false"));
        if (name.contains(levelOption))
            level = name.mid(1);
        else if (!take(name, value) && !name.contains(ofNoAccount))
            options << option;
    }
}

bool StockCommand::take(const QString& name, const QString& value) {
    if (name == "passes" || name == "p")
        passes = value;
    else if (name == "run-pass" && isLlc_)
        passes = value == "none" ? "" : passes ? *passes + u',' + value : value;
    else if (name == "O")
        level = value;
    else if (name == "opaque-pointers")
        typedPointers = value == "0";
    else if (name == "verify-each")
        verifyEach = true;
    else if (name == "mtriple" || name == "march" || name == "mcpu")
        (name == "mtriple" ? triple : name == "march" ? architecture : device) = value;
    else
        return false;
    return true;
}

} // namespace irscope::lit
