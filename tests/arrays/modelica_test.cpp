#include "programs.h"

#include <cmath>

namespace tessera::test {

/// What the language means, and what it refuses.
class ModelicaTest : public QObject {
    Q_OBJECT

    static std::string inFunction(const std::string& declarations, const std::string& algorithm) {
        return "function f " + declarations + " algorithm " + algorithm + " end f;";
    }

private slots:
    void meanings_data() {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<std::string>("outputs");
        const auto row = [](const char* name, const std::string& text, const std::string& outputs) {
            QTest::newRow(name) << text << outputs;
        };
        row("precedence", inFunction("output Real x = -2^2 + 7/2*2 - 1 - 1;", ""), "x=1");
        row("division",
            inFunction("output Integer v[:] = {div(-7, 2), mod(-7, 2), rem(-7, 2), mod(7, -2), "
                       "integer(-1.5), sign(-3)}; output Real r[:] = {div(-7.5, 2), mod(-7.5, 2), "
                       "ceil(1.2), floor(1.8), (-2)^3.0, 2^(-2)};",
                       ""),
            "v={-3,1,-1,-1,-2,-1} r={-3,0.5,2,1,-8,0.25}");
        row("only the chosen branch runs",
            inFunction("output Boolean b; output Real x; protected Real a[2]; Integer i = 3;",
                       "b := i > 2 or a[i] > 0; x := if i < 3 and a[i] > 0 then sin(a[i]) elseif b "
                       "then 5 else 6;"),
            "b=yes x=5");
        row("loops",
            inFunction("output Integer s, t;",
                       "for i in 10:-3:1 loop s := 10 * s + mod(i, 10); end for; for x in {2, 3} "
                       "loop t := t + x; end for; while true loop t := 2 * t; if t > 30 then "
                       "break; end if; end while; return; t := 0;"),
            "s=741 t=40");
        row("implied ranges and end",
            inFunction("output Integer m[2, 3];",
                       "for i, j loop m[i, j] := 10 * i + j; end for; m[end, end - 1] := 0;"),
            "m={11,12,13,21,0,23}");
        row("the last iterator gives the first dimension",
            inFunction("output Real a[3, 2] = {10 * i + j for i in 1:2, j in 1:3}; output Real "
                       "b[2, 3] = {{10 * i + j for j in 1:3} for i in 1:2};",
                       ""),
            "a={11,21,12,22,13,23} b={11,12,13,21,22,23}");
        row("whole arrays",
            inFunction(
                "output Real a[:, :] = transpose([1, 2; 3, 4]) + 2 * identity(2) - ones(2, 2); "
                "output Real v[:] = sqrt((1:3) .^ 2) / 2 + zeros(3); output Real s = sum(a) + "
                "max(v) + min({4, 3});",
                ""),
            "s=14.5 a={2,2,1,5} v={0.5,1,1.5}");
        row("products",
            inFunction("output Integer i[:, :] = [1, 2; 3, 4] * [0, 1; 1, 0]; output Real v[:] = "
                       "[1.0, 2; 3, 4] * {1, 1}, w[:] = {1, 1} * [1.0, 2; 3, 4]; output Real dot = "
                       "v * w; output Real m[2, 2] = [1, 1; 0, 1];",
                       "m := m * m;"),
            "dot=54 i={2,1,4,3} v={3,7} w={4,6} m={1,2,0,1}");
        row("a copy is its own",
            inFunction("output Real a[2] = {1, 2}, b[2]; protected parglobal Real p[2];",
                       "p := a; b := p; a[1] := 9; p[2] := 7; b[1] := b[1] + p[2];"),
            "a={9,2} b={8,2}");
        row("calls",
            "function g input Integer a; input Integer b = a + 1; output Integer x = a, y = b; end "
            "g;" +
                inFunction("output Integer p, q, r, s;",
                           "(p, q) := g(1); (, r) := g(b = 5, a = 4); s := g(7, 8); g(0);"),
            "p=1 q=2 r=5 s=7");
        row("zeros leave the groups open",
            inFunction("output Integer n;",
                       "oclSetNumThreads({6, 2}, {0, 0}); n := oclGetLocalSize(1);"),
            "n=6");
        row("recursion",
            "function g input Integer n = 6; output Integer x = if n < 2 then 1 else n * g(n - 1); "
            "end g;",
            "x=720");
        row("packages and constants",
            "within Some.Where; package P \"a \\\"long\\\"\n text\" package Q constant Integer n = "
            "size(w, 1); "
            "constant Real w[3] = {1, 2, 4}; end Q; constant Real total = sum(Q.w); " +
                inFunction("output Real y[Q.n](each unit = \"m\") \"why\"; protected parglobal "
                           "Real p[Q.n];",
                           "parfor i in 1:Q.n loop p[i] := Q.w[i] / total * 7; end parfor; y := p; "
                           "annotation(Inline = true);") +
                " annotation(version = \"1\"); end P;",
            "y={1,2,4}");
        row("declarations in any order",
            inFunction("output Integer v[n] = fill(m, n); protected Integer n = m + 1; constant "
                       "Integer m = 1;",
                       ""),
            "v={1,1}");
        row("empty ranges",
            inFunction(
                "output Integer s = sum(i for i in 1:0); output Real m = min(1.0 for i in 1:0), "
                "z[:, :] = fill(0.5, 1, 0) * fill(0.5, 0, 2);",
                "parfor i in 3:2 loop end parfor;"),
            "m=inf s=0 z={0,0}");
        row("as people save it",
            "\xEF\xBB\xBF// Gr\xC3\xBC\xC3\x9F"
            "e\r\nfunction f\r\n\r\n\toutput Real x = 1.e1; /* y */\r\nend f;\r\n",
            "x=10");
    }
    void meanings() {
        QFETCH(const std::string, text);
        QFETCH(const std::string, outputs);
        QCOMPARE(outputsOf(*runText(text)), outputs);
    }

    void functionsOfRealsAreNearTheLibrarys() {
        const std::map<std::string, double (*)(double)> functions{
            {"sin", std::sin},   {"cos", std::cos},   {"tan", std::tan},
            {"exp", std::exp},   {"log", std::log},   {"log10", std::log10},
            {"sinh", std::sinh}, {"cosh", std::cosh}, {"tanh", std::tanh}};
        for (const auto& [name, exact] : functions) {
            const std::array points{1e-310, 1e-5, 0.7, 30.0};
            const std::vector<double> found = numbersIn(*runText(inFunction(
                fmt::format("output Real y[:] = {}({{{:e}}});", name, fmt::join(points, ", ")),
                "")));
            for (std::size_t at = 0; at < points.size(); ++at) {
                const double wanted = exact(points.at(at));
                QVERIFY2(std::abs(found[at] - wanted) <= 1e-15 * std::abs(wanted) + 1e-320,
                         name.c_str());
            }
        }
    }

    void refusals_data() {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<QString>("message");
        // An @ marks where the message points.
        const auto row = [](const QString& message, const std::string& text) {
            QTest::newRow(qPrintable(message)) << text << message;
        };
        const std::string some = "protected Real h[4]; Integer n; parglobal Real p[4], s;";
        const auto inParfor = [&](const std::string& body, const std::string& after = "") {
            return inFunction(some, "parfor i in 1:4 loop " + body + " end parfor; " + after);
        };
        const auto inKernel = [](const std::string& declarations, const std::string& body) {
            return "parkernel " +
                   inFunction("parglobal output Real o[4]; protected " + declarations, body);
        };
        row("\"model\" is not supported", "@model M Real x; equation x = 1; end M;");
        row("\"equation\" is not supported", "function f output Real x; @equation x = 1; end f;");
        row("\"der\" is not supported", inFunction("output Real x;", "x := @der(x);"));
        row("makes an equation", inFunction("output Real x;", "x @= 1;"));
        row("\"record\" is not in the subset", "package P @record R end R; end P;");
        row("slices are not supported", inFunction(some, "h[@2:3] := {1, 2};"));
        row("did you mean total?", inFunction("output Real total;", "total := @totl;"));
        row("did you mean sqrt?", inFunction("output Real x = @sqr(2);", ""));
        row("expected Integer, not Real", inFunction(some, "@n := 1 / 2;"));
        row("expected a vector, not a matrix", inFunction(some, "@h := [1, 2; 3, 4];"));
        row("needs 1 subscript", inFunction(some, "n := @h[1, 2];"));
        row("only outputs and protected", inFunction("input Real x;", "@x := 1;"));
        row("depends on itself", inFunction("output Real @a = b, b = a;", ""));
        row("constant depends on itself", "constant Real @a = b; constant Real b = a;");
        row("declared twice", inFunction("output Real a, @a;", ""));
        row("number is out of range", inFunction("output Integer a = @9223372036854775808;", ""));
        row("copy \"h\" to one", inParfor("p[i] := @h[i];"));
        row("copy \"n\" to one", inParfor("p[i] := @n;"));
        row("cannot be nested", inParfor("@parfor j in 1:2 loop end parfor;"));
        row("not on whole arrays", inParfor("@p := p;"));
        row("iterations are independent, and each", inParfor("@s := s + p[i];"));
        row("has no value here", inParfor("s := p[i];", "h[1] := @s;"));
        row("break leaves only",
            inFunction(some,
                       "while true loop parfor i in 1:2 loop @break; end parfor; end while;"));
        row("calls only parallel", "function g output Real y; end g;" + inParfor("p[i] := @g();"));
        row("cannot be recursive", "parallel function g output Real y = k(); end g; parallel "
                                   "function k output Real y = @g(); end k;");
        row("cannot have a parfor", inKernel("", "@parfor i in 1:2 loop end parfor;"));
        row("a barrier belongs", inParfor("@oclLocalBarrier();"));
        row("only in a work item", inFunction(some, "n := @oclGetGlobalId(1);"));
        row("must be declared parglobal",
            "parkernel function k parglobal input Real a[:]; end k;" + inFunction(some, "k(@h);"));
        row("only a kernel's items", inFunction("protected parlocal Real l[2];", "@l[1] := 1;"));
        row("needs a constant size",
            "parallel function g input Integer n; protected Real a[@n]; end g;");
        row("only on inputs and constants", inKernel("Integer t = 2; parlocal Real l[@t];", ""));
        row("must reach a barrier",
            inKernel("Integer n;",
                     "n := oclGetLocalId(1); for i in 1:n loop @oclLocalBarrier(); end for;"));
        row("may depend on the item",
            inKernel("", "while true loop @oclLocalBarrier(); if oclGetLocalId(1) > 1 then break; "
                         "end if; end while;"));
        row("whether they reach",
            inKernel("", "if oclGetLocalId(1) > 1 then return; end if; @oclLocalBarrier();"));
        // These are met only by running.
        row("the index 5 is out of range: it must be from 1 to 4",
            inFunction(some, "h[@n + 5] := 1;"));
        row("this has 3 where 4 is needed", inFunction(some, "@p := {1, 2, 3};"));
        row("this is zero", inFunction(some, "n := div(1, @n);"));
        row("the assertion fails: too few", inFunction(some, "@assert(n > 0, \"too few\");"));
        row("a size of -1", inFunction("protected Integer n = -1; Real @a[n];", ""));
        row("this array needs", inFunction("protected Real @a[4000000000, 4000000000];", ""));
        row("calls pass the limit", "function f algorithm @f(); end f;");
        row("do not make whole groups of 3", inFunction("", "@oclSetNumThreads({10}, {3});"));
        row("at most 1024 items", inFunction("", "@oclSetNumThreads({64, 64}, {64, 64});"));
        row("at most 2^38",
            inFunction("", "@parfor i in 1:1000000, j in 1:1000000 loop end parfor;"));
        row("parlocal variables take",
            "parkernel function @k protected parlocal Real l[7000]; algorithm l[1] := 1; end k;" +
                inFunction("", "k();"));
    }
    void refusals() {
        QFETCH(std::string, text);
        QFETCH(const QString, message);
        const std::size_t mark = text.find('@');
        text.erase(mark, 1);
        const QString error = errorOf([&] { runText(text); });
        TESSERA_CONTAINS(error, message);
        TESSERA_CONTAINS(error, QString("t.mo:1:%1: ").arg(mark + 1));
    }

    void deepTextIsRefusedAtALimit() {
        std::string sum;
        std::string loops;
        for (int count = 0; count < 20'000; ++count) {
            sum += "+1";
            loops += "while true loop ";
        }
        for (const std::string& text :
             {inFunction("output Real x = " + std::string(50'000, '('), ""),
              inFunction("output Real x = 1" + sum + ';', ""), inFunction("", loops)}) {
            TESSERA_CONTAINS(errorOf([&] { runText(text); }), "passes the limit");
        }
    }

    void settingsReachInputsAndConstants() {
        const std::string text =
            "package P constant Integer m = 2; function g input Boolean b = false; output Integer "
            "v[m] "
            "= fill(if b then 7 else 1, m); end g; function f input Real x; end f; end P;";
        QCOMPARE(outputsOf(*runProgram({"t.mo", text, "g", {{"m", 3}, {"b", 1}}}, kInterpreted)),
                 "v={7,7,7}");
        const auto errorWith = [&](const std::string& call, const array::Settings& settings) {
            return errorOf([&] { runProgram({"t.mo", text, call, settings}, kInterpreted); });
        };
        TESSERA_CONTAINS(errorWith("", {}), "the input x of P.f has no value");
        TESSERA_CONTAINS(errorWith("h", {}), "choose from P.g, P.f");
        TESSERA_CONTAINS(errorWith("P.g", {{"m", 2.5}}), "m takes a whole number");
        TESSERA_CONTAINS(errorWith("g", {{"x", 1}}), "no scalar input or constant \"x\"");
    }
};

TESSERA_SUITE(ModelicaTest)

} // namespace tessera::test

#include "modelica_test.moc"
