#include "app/cli/Reference.h"

#include <QRegularExpression>

namespace irscope::cli {
namespace {

constexpr const char* kIntroduction = R"(.SH NAME
irscope \- a debugger for GPU compiler pipelines
.SH SYNOPSIS
.B irscope
[\fIINPUT\fR] [\fIJOB\fR] [\fB\-\-step\fR \fISTEP\fR]
.br
.B irscope
\fICOMMAND\fR [\fIARGUMENTS\fR]
.SH DESCRIPTION
irscope opens LLVM IR, SPIR\-V, OpenCL C, HIP, CUDA or a Vulkan shader, runs Intel Graphics Compiler, LLVM or Mesa on it, and records every pass.
With no command it opens a window, in which you step through the run and see what each pass did to the IR,
the metadata and the call graph, and what assembly came out.
The commands do the same with no display, and each explains itself with \fB\-\-help\fR.
.PP
A \fISTEP\fR is a number, \fBlast\fR, or \fIPASS\fR[\fB#\fR\fIN\fR]:
the last step of that pass, or of its \fIN\fRth occurrence.
Step 0 is the input.
)";

constexpr const char* kEnding = R"(.SH EXIT STATUS
.TP
0
Success.
.TP
1
The compiler or a check failed. The trace is saved.
.TP
2
Wrong use, or unreadable input.
.TP
130
Interrupted.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off. There is none anyway unless the output is a terminal.
.TP
.B TMPDIR
Where scratch files and unsaved runs are kept.
.TP
.B IRSCOPE_LIBCLC
The folder that holds libclc, if irscope does not find it.
.TP
.B IRSCOPE_MESA
The folder that holds Mesa's Vulkan drivers, in place of the usual one.
.TP
.BR ROCM_PATH ", " CUDA_PATH
Where the toolkits are, if irscope does not find them.
.SH FILES
.TP
.I ~/.config/irscope/irscope.conf
The settings. It is safe to delete.
.TP
.I ~/.config/irscope/engines.json
The compilers that \fBirscope engines add\fR has added.
.TP
.I ~/.cache/irscope/engines/
The workers that were built for them. They are built again if they are deleted.
.SH SEE ALSO
.BR irscope\-opt (1),
and the manual in \fIshare/doc/irscope\fR of the installation.
)";

/// As text that roff prints as it is, but for `code`, which becomes bold.
QString escaped(QString text) {
    static const QRegularExpression code("`([^`]*)`");
    text.replace(u'\\', R"(\e)").replace(u'-', R"(\-)").replace(u'\'', R"(\(aq)");
    return R"(\&)" + text.replace(code, R"(\fB\1\fR)");
}

QString entryOf(const Parameter& parameter) {
    const QString names = escaped(parameter.names.join(", "));
    return ".TP\n" +
           (parameter.isPositional() ? R"(\fI)" + names
                                     : R"(\fB)" + names + R"( \fI)" + escaped(parameter.value)) +
           "\\fR\n" + escaped(parameter.help) + u'\n';
}

QString sectionOf(const CommandReference& command) {
    QStringList usage{"irscope", command.name};
    QString entries;
    QStringList ofJob;
    for (const Parameter& parameter : command.parameters) {
        if (parameter.isPositional())
            usage << (parameter.isRequired ? parameter.names.front() : u'[' + parameter.names.front() + u']');
        else if (parameter.isRequired)
            usage << parameter.names.front() << parameter.value;
        if (parameter.isOfJob)
            ofJob << parameter.names.back();
        else
            entries += entryOf(parameter);
    }
    usage.removeAll(QString());
    QString text = ".SS " + escaped(usage.join(u' ')) + u'\n' + escaped(command.purpose) + ".\n" + entries;
    if (!ofJob.empty())
        text += ".PP\nIt takes " +
                (ofJob.contains("--target") ? "the job options"
                                            : "the job options " + escaped(ofJob.join(", "))) +
                ".\n";
    return text + ".PP\nExample:\n.RS\n" + escaped(command.example) + "\n.RE\n";
}

} // namespace

QString manPage(const Reference& reference) {
    QString page = R"(.TH IRSCOPE 1 "" "irscope )" IRSCOPE_VERSION "\" \"User Commands\"\n.nh\n.ad l\n";
    page += kIntroduction;
    page += ".SH COMMANDS\n";
    for (const CommandReference& command : reference)
        page += sectionOf(command);
    page += ".SH JOB OPTIONS\n";
    for (const Parameter& parameter : reference.front().parameters)
        if (parameter.isOfJob)
            page += entryOf(parameter);
    return page + kEnding;
}

} // namespace irscope::cli
