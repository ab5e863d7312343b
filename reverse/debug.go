package reverse

type debugReader struct{}

func (t *translator) startDebug() {}

func (t *translator) debugBody(*function) {}

func (t *translator) finishDebug() {}

func (t *translator) addSourceLine(*error) {}
