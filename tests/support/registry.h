#pragma once

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>

namespace tessera::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

bool registerSuite(SuiteFactory factory) noexcept;

/// Runs every suite of the program, or only the one whose class the first argument names. Other
/// arguments go to Qt Test. The user's own settings and caches are never touched.
int runSuites(int argc, char** argv);

/// Points the XDG folders at a temporary one that lasts as long as the program.
void isolateUserFolders();

} // namespace tessera::test

/// Skip in `init`, never in `initTestCase`: Qt would then leave out the later suites, and not say
/// so.
#define TESSERA_SUITE(Class)                                                                       \
    const bool kRegistered##Class =                                                                \
        tessera::test::registerSuite([] { return std::make_unique<Class>(); });
