/** A vitest reporter that names each skipped suite or test with its reason, then gives the totals on one line. */
export default class TestSummary {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()])
    const having = (state) => tests.filter((test) => test.result().state === state)
    const skipped = having('skipped').map((test) => {
      const whole = test.parent.type === 'suite' && test.parent.state() === 'skipped'
      return [test.module.relativeModuleId, whole ? test.parent.fullName : test.fullName, test.result().note]
        .filter(Boolean)
        .join(' > ')
    })
    for (const line of new Set(skipped)) console.log(`skipped: ${line}`)
    for (const test of tests.filter((each) => each.diagnostic()?.flaky)) {
      console.log(`passed on a second try: ${test.module.relativeModuleId} > ${test.fullName}`)
    }
    const brokenFiles = modules.filter((module) => module.errors().length > 0).length
    console.log(`${having('passed').length} passed, ${having('failed').length + brokenFiles} failed, ${skipped.length} skipped`)
  }
}
