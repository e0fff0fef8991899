// Runs each rule that must keep its meaning before and after legalization, on seeded values, and compares.
#include "core/support/LlvmTools.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>
#include <QSet>

#include <random>

namespace irscope::test {
namespace {

constexpr int kValuesPerCase = 400;

/// A function's body. It has `%a` and `%b` of `type`, and must leave `%r` of `result`, of at most 64 bits.
struct Case {
    QString type;
    QString result;
    QString body;
    QString declaration;
};

int bitsOf(const QString& type) {
    return type == "half" ? 16 : type == "float" ? 32 : type == "double" ? 64 : type.sliced(1).toInt();
}

QString suffixOf(const QString& type) {
    return type.startsWith(u'i') ? type : u'f' + QString::number(bitsOf(type));
}

Case intrinsic(const QString& name, const QString& type, int operands) {
    const QString callee = QString("%1 @llvm.%2.%3").arg(type, name, suffixOf(type));
    return {.type = type,
            .result = type,
            .body = "%r = call " + callee + (operands == 1 ? "($ %a)" : "($ %a, $ %b)"),
            .declaration = "declare " + callee + (operands == 1 ? "($)" : "($, $)")};
}

void addFloatCases(std::vector<Case>& cases) {
    for (const QString type : {"float", "double"}) {
        for (const QString predicate : {"ord", "uno", "one", "ueq", "ugt", "uge", "ult", "ule"})
            for (const QString operands : {"%a, %b", "%a, 1.0", "0.0, %b", "%a, 0x7FF8000000000000"}) {
                const QString compare = "fcmp " + predicate + " $ " + operands;
                cases.push_back({type, "i1", "%r = " + compare});
                cases.push_back({type, "i8", "%c = " + compare + "\n%r = select i1 %c, i8 1, i8 2"});
                cases.push_back({type, "i8",
                                 "%c = " + compare +
                                     "\nbr i1 %c, label %yes, label %no\nyes:\nbr label %no\nno:\n%r = phi "
                                     "i8 [1, %yes], [2, %entry]"});
            }
        cases.push_back(intrinsic("copysign", type, 2));
    }
    // A NaN's payload may differ, so all NaNs count as one.
    for (const QString name : {"trunc", "floor", "ceil"}) {
        Case& rounding = cases.emplace_back(intrinsic(name, "double", 1));
        rounding.body.replace("%r", "%x") += "\n%nan = fcmp une $ %x, %x\n%r = select i1 %nan, $ 0.5, $ %x";
    }
}

void addArithmeticCases(std::vector<Case>& cases) {
    for (const QString type : {"i8", "i16", "i24", "i32", "i64"}) {
        for (const QString name : {"uadd", "usub", "sadd", "ssub", "umul", "smul"}) {
            const QString callee = "{$, i1} @llvm." + name + ".with.overflow." + type;
            const QString call = "%pair = call " + callee + "($ %a, $ %b)\n%r = extractvalue {$, i1} %pair, ";
            cases.push_back({type, type, call + "0", "declare " + callee + "($, $)"});
            // The flag of a wide signed product is one of the rules that change meaning.
            if (name != "smul" || bitsOf(type) < 32)
                cases.push_back({type, "i1", call + "1"});
            if (!name.endsWith("mul"))
                cases.push_back(intrinsic(name + ".sat", type, 2));
        }
    }
    for (const QString type : {"i3", "i8", "i24", "i32", "i33", "i48", "i64"})
        cases.push_back(intrinsic("bitreverse", type, 1));
    cases.push_back(intrinsic("bswap", "i48", 1));
    for (const QString name : {"imulH", "umulH"})
        cases.push_back({"i64", "i64", "%r = call i64 @llvm.genx.GenISA." + name + ".i64(i64 %a, i64 %b)"});
}

void addBitCases(std::vector<Case>& cases) {
    for (const QString predicate : {"eq", "ne", "ult", "uge", "slt", "sge"}) {
        cases.push_back({"i1", "i1", "%r = icmp " + predicate + " i1 %a, %b"});
        for (const QString constant : {"3", "-3"})
            cases.push_back(
                {"i32", "i1", "%t = trunc i32 %a to i5\n%r = icmp " + predicate + " i5 %t, " + constant});
    }
    cases.push_back({"i32", "i1", "%r = trunc i32 %a to i1"});
    cases.push_back({"i1", "i1", "%r = select i1 %a, i1 %b, i1 true"});
    for (const QString logic : {"and", "or"})
        cases.push_back({"i1", "i8",
                         "%x = xor i1 %a, true\n%y = xor i1 %b, true\n%c = " + logic +
                             " i1 %x, %y\n%r = select i1 %c, i8 1, i8 2"});
    cases.push_back({"i64", "i1",
                     "%v = bitcast i64 %a to <4 x i16>\n%w = bitcast <4 x i16> %v to <64 x i1>\n%r = "
                     "extractelement <64 x i1> %w, i32 37"});
    const QString viaVector = "%v = bitcast i64 %a to <4 x i16>\n%w = bitcast <4 x i16> %v to i64\n%s = lshr "
                              "i64 %w, 32\n%r = trunc i64 %s to ";
    for (const QString piece : {"i1", "i8", "i16", "i32"})
        cases.push_back({"i64", piece, viaVector + piece});
    for (const QString shift : {"0", "16", "32"})
        cases.push_back({"i64", "i32",
                         "%t = trunc i64 %a to i48\n%v = bitcast i48 %t to <3 x i16>\n%w = bitcast <3 x i16> "
                         "%v to i48\n%s = lshr i48 %w, " +
                             shift + "\n%r = trunc i48 %s to i32"});
    for (const QString type : {"i1", "i24", "i48", "i64"})
        cases.push_back({type, type, "%p = alloca $\nstore $ %a, ptr %p\n%r = load $, ptr %p"});
}

/// Limits and special values first, each against each, and then random ones.
std::vector<std::pair<std::uint64_t, std::uint64_t>> valuesFor(const QString& type, std::mt19937_64& random) {
    const std::uint64_t sign = 1ULL << (bitsOf(type) - 1);
    std::vector<std::uint64_t> special{
        0, 1, 2, sign - 1, sign, sign + 1, ~0ULL, ~1ULL, 1ULL << (bitsOf(type) / 2)};
    if (type == "float")
        special.insert(special.end(), {0x7f800000, 0xff800000, 0x7fc00000, 0x3f800000, 0x7f7fffff});
    if (type == "double")
        special.insert(special.end(), {0x7ffULL << 52, 0xfffULL << 52, 0x7ff8ULL << 48, 0x3ffULL << 52,
                                       0xbfeULL << 52, (0x433ULL << 52) - 1});
    std::vector<std::pair<std::uint64_t, std::uint64_t>> values;
    for (const std::uint64_t a : special)
        for (const std::uint64_t b : special)
            values.emplace_back(a, b);
    const auto next = [&]() -> std::uint64_t {
        const std::uint64_t bits = random();
        // Most random doubles are huge or tiny, and most products of random integers overflow.
        if (type == "double")
            return (bits & ~(0x7ffULL << 52)) | (1015 + random() % 70) << 52;
        return random() % 2 == 0 ? bits : static_cast<std::int64_t>(bits) >> random() % 64;
    };
    while (values.size() < kValuesPerCase) {
        const std::uint64_t a = next();
        values.emplace_back(a, next());
    }
    return values;
}

QString defineCase(const Case& each, const QString& name) {
    const QString bits = "i" + QString::number(bitsOf(each.type));
    const QString resultBits = "i" + QString::number(bitsOf(each.result));
    return QString("define " + resultBits + " @" + name + "(" + bits + " %ia, " + bits +
                   " %ib) {\nentry:\n%a = bitcast " + bits + " %ia to $\n%b = bitcast " + bits +
                   " %ib to $\n" + each.body + "\n%ir = bitcast " + each.result + " %r to " + resultBits +
                   "\nret " + resultBits + " %ir\n}\n")
        .replace(u'$', each.type);
}

/// Prints the case's number and the operands wherever the two functions differ.
QString defineComparison(const Case& each, std::size_t number) {
    return QString(R"(
define void @compare#() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %continue]
  %pa = getelementptr [2 x i64], ptr @values.TYPE, i32 %i, i32 0
  %pb = getelementptr [2 x i64], ptr @values.TYPE, i32 %i, i32 1
  %wa = load i64, ptr %pa
  %wb = load i64, ptr %pb
  %a = CUT i64 %wa to BITS
  %b = CUT i64 %wb to BITS
  %before = call RESULT @before#(BITS %a, BITS %b)
  %after = call RESULT @after#(BITS %a, BITS %b)
  %same = icmp eq RESULT %before, %after
  br i1 %same, label %continue, label %report
report:
  call i32 (ptr, ...) @printf(ptr @format, i32 #, i64 %wa, i64 %wb)
  ret void
continue:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, COUNT
  br i1 %more, label %loop, label %done
done:
  ret void
}
)")
        .replace(u'#', QString::number(number))
        .replace("TYPE", each.type)
        .replace("CUT", bitsOf(each.type) == 64 ? "bitcast" : "trunc")
        .replace("BITS", "i" + QString::number(bitsOf(each.type)))
        .replace("RESULT", "i" + QString::number(bitsOf(each.result)))
        .replace("COUNT", QString::number(kValuesPerCase));
}

/// What the GPU does for IGC's intrinsics. They are renamed to these after legalization.
QString defineHardware() {
    QString text =
        "define i32 @gpu.bfrev.i32(i32 %x) {\n%r = call i32 @llvm.bitreverse.i32(i32 %x)\nret i32 %r\n}\n";
    for (const int bits : {32, 64})
        for (const auto& [name, extend] : {std::pair("imulH", "sext"), {"umulH", "zext"}})
            text += QString("define $ @gpu.%1.$($ %a, $ %b) {\n%x = %2 $ %a to i128\n%y = %2 $ %b to "
                            "i128\n%p = mul i128 %x, %y\n"
                            "%h = lshr i128 %p, %3\n%r = trunc i128 %h to $\nret $ %r\n}\n")
                        .arg(name, extend, QString::number(bits))
                        .replace(u'$', "i" + QString::number(bits));
    return text;
}

QString programFor(const std::vector<Case>& cases, unsigned seed) {
    std::mt19937_64 random(seed);
    QStringList text{"target datalayout = \"e-i64:64-n8:16:32\"", "declare i32 @printf(ptr, ...)",
                     R"(@format = constant [17 x i8] c"%d: %llx, %llx\0A\00\00")",
                     "declare i64 @llvm.genx.GenISA.imulH.i64(i64, i64)",
                     "declare i64 @llvm.genx.GenISA.umulH.i64(i64, i64)"};
    QSet<QString> types;
    QStringList listed;
    QString main = "define i32 @main() {\n";
    for (std::size_t number = 0; number < cases.size(); ++number) {
        const Case& each = cases[number];
        const QString id = QString::number(number);
        text << QString(each.declaration).replace(u'$', each.type) << defineCase(each, "before" + id)
             << defineCase(each, "after" + id) << defineComparison(each, number)
             << "!" + id + " = !{ptr @after" + id + ", !{}}";
        listed << "!" + id;
        main += "call void @compare" + id + "()\n";
        if (types.contains(each.type))
            continue;
        types << each.type;
        QStringList pairs;
        for (const auto& [a, b] : valuesFor(each.type, random))
            pairs << QString("[2 x i64] [i64 %1, i64 %2]")
                         .arg(static_cast<qint64>(a))
                         .arg(static_cast<qint64>(b));
        text << QString("@values.%1 = constant [%2 x [2 x i64]] [%3]")
                    .arg(each.type)
                    .arg(kValuesPerCase)
                    .arg(pairs.join(", "));
    }
    text.removeDuplicates();
    return text.join(u'\n') + u'\n' + main + "ret i32 0\n}\n!igc.functions = !{" + listed.join(", ") + "}\n";
}

class LegalizationProperty : public WithFiles, public testing::WithParamInterface<int> {
protected:
    /// The cases that differ, each with the first operands that show it.
    QStringList differences(const std::vector<Case>& cases, const QStringList& options) {
        const int llvm = GetParam();
        const QString input = write("input.ll", programFor(cases, /*seed=*/llvm).toStdString());
        const Finished legalized =
            execute(optProgram(llvm), options + QStringList{"-igc-legalization", "-S", input});
        EXPECT_EQ(legalized.status, 0) << legalized.err;

        QString program = toQString(legalized.out)
                              .remove(QRegularExpression("declare [^\n]*@llvm.genx[^\n]*"))
                              .replace("llvm.genx.GenISA.", "gpu.") +
                          defineHardware();
        if (!program.contains("declare i32 @llvm.bitreverse.i32"))
            program += "declare i32 @llvm.bitreverse.i32(i32)\n";
        // The host's own layout has to take the place of the one that says which widths are legal.
        program.remove(QRegularExpression("target datalayout[^\n]*"));
        const Finished run =
            execute(must(findLlvmTool("lli", llvm)), {"-O0", write("legalized.ll", program.toStdString())});
        EXPECT_EQ(run.status, 0) << run.err;

        QStringList found;
        for (const QString& line : toQString(run.out).split(u'\n', Qt::SkipEmptyParts))
            found << cases.at(line.section(u':', 0, 0).toInt()).body + " on" + line.section(u':', 1);
        return found;
    }
};

TEST_P(LegalizationProperty, ExactComparesAndRoundingKeepTheirMeaning) {
    REQUIRE_ENGINES(GetParam());
    std::vector<Case> cases;
    addFloatCases(cases);
    EXPECT_THAT(differences(cases, {"--preserve-nan"}), testing::IsEmpty());
}

TEST_P(LegalizationProperty, IntegerRulesKeepTheirMeaning) {
    REQUIRE_ENGINES(GetParam());
    std::vector<Case> cases;
    addArithmeticCases(cases);
    addBitCases(cases);
    EXPECT_THAT(differences(cases, {}), testing::IsEmpty());
    EXPECT_THAT(differences(cases, {"--platformbmg"}), testing::IsEmpty());
}

TEST_P(LegalizationProperty, RulesThatChangeMeaningAreCaught) {
    REQUIRE_ENGINES(GetParam());
    const QString product = "{$, i1} @llvm.smul.with.overflow.i32";
    const std::vector<Case> cases{{"float", "i1", "%r = fcmp ugt $ %a, %b"},
                                  {"i32", "i1",
                                   "%p = call " + product + "($ %a, $ %b)\n%r = extractvalue {$, i1} %p, 1",
                                   "declare " + product + "($, $)"}};
    EXPECT_THAT(differences(cases, {}), testing::SizeIs(2));
}

INSTANTIATE_TEST_SUITE_P(Llvm, LegalizationProperty, testing::Values(16, 22));

} // namespace
} // namespace irscope::test
