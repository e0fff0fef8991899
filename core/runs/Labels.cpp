#include "core/runs/Labels.h"

#include "core/support/Words.h"

#include <QDir>

namespace irscope {
namespace {

QString prefixed(const QString& prefix, QStringList words) {
    for (QString& word : words)
        word.prepend(prefix);
    return words.join(u' ');
}

/// One phrase for each way in which two jobs can differ. It is empty where the job has the default.
QStringList traitsOf(const Job& job) {
    const JobOptions& options = job.options;
    return {job.plan.target.vendor != nullptr ? job.plan.target.toString() : QString(),
            options.llvm ? "LLVM " + QString::number(*options.llvm) : QString(),
            options.ocloc.isEmpty() ? QString() : "through " + QDir(options.ocloc).dirName(),
            options.engine,
            options.program,
            job.test ? "RUN line " + QString::number(job.test->runLine) : QString(),
            u'-' + job.level(),
            options.throughLog ? "through the log" : QString(),
            job.test ? QString() : options.passes.value_or(QString()),
            joinOptions(options.compilerOptions),
            prefixed("-D", options.macros),
            prefixed("-I", options.includeFolders),
            options.environment.join(u' '),
            prefixed("with ", options.plugins + options.otherStages),
            options.stage,
            options.entry,
            options.constants.join(u' '),
            options.only.empty() ? QString() : "only " + options.only.join(", "),
            options.skips.empty() ? QString() : "without " + options.skips.join(", "),
            options.launchBound == 0 ? QString() : "launch bound " + QString::number(options.launchBound),
            options.codegen ? QString() : "no code generation",
            options.debugify ? "debugify" : QString(),
            options.verifyEach ? "verify each" : QString()};
}

bool hasSameText(const Job& left, const Job& right) {
    return left.input.bytes == right.input.bytes &&
           std::ranges::equal(left.input.headers.files, right.input.headers.files, {}, &protocol::File::bytes,
                              &protocol::File::bytes);
}

} // namespace

QString inputNameOf(const Job& job) {
    return !job.plan.dumps.isEmpty() ? QDir(job.plan.dumps).dirName() : job.input.fileName();
}

QStringList labelsOf(std::span<const Job* const> jobs) {
    QStringList labels;
    for (const Job* job : jobs) {
        const QStringList traits = traitsOf(*job);
        std::vector<bool> differs(traits.size());
        std::vector<const Job*> versions; // the first job of each text of this input
        for (const Job* other : jobs) {
            if (other->input.path != job->input.path || other->plan.dumps != job->plan.dumps)
                continue;
            const QStringList others = traitsOf(*other);
            for (qsizetype index = 0; index < traits.size(); ++index)
                differs[index] = differs[index] || others[index] != traits[index];
            if (std::ranges::none_of(versions, [&](const Job* each) { return hasSameText(*each, *other); }))
                versions.push_back(other);
        }
        QStringList phrases{inputNameOf(*job)};
        if (const auto edit =
                std::ranges::find_if(versions, [&](const Job* each) { return hasSameText(*each, *job); }) -
                versions.begin();
            edit > 0)
            phrases << "edit " + QString::number(edit);
        // Of its command, only the words count that another command for this input lacks.
        QStringList ownWords = job->options.command.mid(1);
        ownWords.removeIf([&](const QString& word) {
            return word.startsWith("-O") || std::ranges::all_of(jobs, [&](const Job* other) {
                       return other->input.path != job->input.path || other->options.command.empty() ||
                              other->options.command.contains(word);
                   });
        });
        if (!ownWords.empty())
            phrases << ownWords.join(u' ');
        for (qsizetype index = 0; index < traits.size(); ++index)
            if (differs[index] && !traits[index].isEmpty())
                phrases << traits[index];
        labels << phrases.join(" · ");
    }
    return labels;
}

} // namespace irscope
