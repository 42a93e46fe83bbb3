// Views that a first visit does not need. They are fetched together: one file each would split the
// code that they share with the first screen into dozens of requests.

export { CompareScreen } from "./compare/CompareScreen";
export { OwnData } from "./data/OwnData";
export { ExportMenu } from "./export/ExportMenu";
export { LandscapeScreen } from "./landscape/LandscapeScreen";
export { PracticeScreen } from "./practice/PracticeScreen";
export { DigitPad } from "./results/DigitPad";
export { Errors } from "./results/Errors";
export { PredictForm } from "./results/PredictForm";
export { Mistakes } from "./results/Samples";
export { WeightImages } from "./results/WeightImages";
export { StepScreen } from "./step/StepScreen";
export { HiddenSpace } from "./train/HiddenSpace";
export { NeuronSheets } from "./train/NeuronSheets";
