#include "core/analysis/PassDescriptions.h"

#include "core/job/Examples.h"
#include "core/support/Files.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class PassDescriptions : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    static QStringList undescribedIn(const Trace& trace) {
        const Timeline& timeline = trace.timeline();
        QStringList passes;
        for (int step = 0; step < timeline.stepCount(); ++step)
            if (timeline.steps()[step].changed() && descriptionOf(timeline.passOf(step)).isEmpty())
                passes << timeline.passOf(step).key();
        passes.removeDuplicates();
        return passes;
    }
};

TEST_F(PassDescriptions, EveryPassThatChangesAnExampleHasOneOnEachTarget) {
    for (const Example& each : bundledExamples()) {
        const bool isSource = each.path.endsWith(".cl");
        for (const QString& target :
             isSource ? QStringList{"intel", "amdgpu", "nvptx", "spirv"} : QStringList{""})
            EXPECT_THAT(undescribedIn(record(each.path, {.target = target})), IsEmpty())
                << each.path.toStdString() << " on " << target.toStdString();
    }
    for (const char* name : {"polynomial-amdgpu.ll", "stencil-nvptx.ll"})
        EXPECT_THAT(undescribedIn(record(example(name), {.llvm = 16})), IsEmpty()) << name;
    for (const char* name : {"spills.cl", "vector_kernel.ll"})
        EXPECT_THAT(undescribedIn(record(testInput(name))), IsEmpty()) << name;
}

TEST_F(PassDescriptions, AreAFieldOfPassesJson) {
    const Trace trace =
        record(example("polynomial-amdgpu.ll"), {.passes = "sroa,instcombine", .codegen = false});
    const std::string json =
        execute(QCoreApplication::applicationDirPath() + "/irscope", {"passes", trace.path(), "--json"}).out;
    QHash<QString, std::string> sentences;
    for (const QJsonValue entry : QJsonDocument::fromJson(QByteArray::fromStdString(json)).array())
        sentences[entry["pass"].toString()] = entry["description"].toString().toStdString();
    EXPECT_THAT(sentences["sroa"], HasSubstr("stack variables"));
    EXPECT_THAT(sentences["instcombine"], HasSubstr("canonical"));
}

TEST(PassDescription, IsFoundUnderTheNamesThatLogsAndDumpsUse) {
    const QString unrolling = descriptionOf({.argument = "loop-unroll"});
    ASSERT_NE(unrolling, "");
    for (const char* name : {"LoopUnrollPass", "Unrollloops", "loop-unroll<O3>"})
        EXPECT_EQ(descriptionOf({.name = name}), unrolling) << name;
    for (const char* name : {"(required by licm)", "(function-attrs on a declaration)", "clang-22"})
        EXPECT_NE(descriptionOf({.name = name}), "") << name;
    EXPECT_EQ(descriptionOf({.name = "MyPass", .argument = "my-pass"}), "");
}

TEST(PassDescription, EachLineOfTheTablesIsOneSentenceThatItsFirstNameLeadsTo) {
    const QFileInfoList tables =
        QDir(QString(IRSCOPE_SOURCE_DIR) + "/resources/passes").entryInfoList({"*.tsv"});
    ASSERT_FALSE(tables.empty());
    for (const QFileInfo& table : tables) {
        for (const QString& line : toQString(contentOf(table.filePath())).split(u'\n', Qt::SkipEmptyParts)) {
            if (line.startsWith(u'#'))
                continue;
            const QString sentence = line.section(u'\t', 1);
            EXPECT_TRUE(sentence.endsWith(u'.') && !sentence.contains(". ")) << line.toStdString();
            EXPECT_EQ(descriptionOf({.name = line.section(u'\t', 0, 0).section(u'|', 0, 0)}), sentence);
        }
    }
}

} // namespace
} // namespace irscope::test
