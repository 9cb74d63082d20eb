package corpus

// englishFunctionWords extends bleve's short English stop list. Nothing here can be the subject of a
// topic, which rules out "time", "people", "work", "good" and "like".
const englishFunctionWords = "" +
	// Pieces of contractions, contractions typed without the apostrophe, treebank brackets and HTML entities.
	`n't 's 're 've 'll 'd 'm ca wo sha ai ll ve re dont doesnt didnt isnt wasnt arent werent cant
	couldnt wouldnt shouldnt havent hasnt im ive youre theyre thats gonna wanna gotta lrb rrb lt gt nbsp quot ` +
	// Modal and light verbs.
	`can will shall may might must get gets got gotten getting go goes going gone went come comes came
	coming make makes made making take takes took taken taking give gives gave given giving put puts
	let lets say says said saying tell tells told seem seems seemed seeming become becomes became
	becoming done keep keeps kept use uses used using want wants wanted know knows knew think thinks
	see seen try tries tried trying ` +
	// Pronouns and quantifiers.
	`us one ones oneself two three another others anybody anyone anything anywhere everybody everyone
	everything everywhere somebody someone something somewhere nobody none nothing nowhere whatever
	whichever whoever whose every either neither many much several less least lot lots enough various ` +
	// Prepositions and conjunctions.
	`across along alongside amid among amongst around behind beside besides beyond despite except near
	onto per since throughout till toward towards unlike upon versus via vs within without although
	though unless whereas whether whenever wherever whilst whereby wherein regarding according including ` +
	// Linking words, adverbs and fillers.
	`also however therefore thus hence moreover furthermore nevertheless nonetheless otherwise instead
	meanwhile thereby therein thereof thereafter namely respectively accordingly anyway anyhow somehow
	actually almost already always away back basically certainly definitely else elsewhere especially
	even ever fairly generally hardly indeed just largely mainly maybe merely mostly nearly never now
	obviously often particularly perhaps probably possibly quite rather really simply somewhat
	sometimes soon still together totally truly usually well yet ago yes yeah oh ok okay please
	etc e.g. i.e. eg ie mr mrs`
